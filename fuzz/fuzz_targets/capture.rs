//! Reads and replays capture files. Checksums are recomputed first, or almost every input would fail them.
#![no_main]

use std::time::Duration;

use sonotrace::Replay;
use sonotrace::data::SONO_ERROR_INTERNAL;

/// The magic number and the version.
const FILE_HEADER_BYTES: usize = 12;
/// The payload length, the payload's CRC-32, and the CRC-32 of those two.
const BLOCK_HEADER_BYTES: usize = 12;

fn repair_block_headers(mut blocks: &mut [u8]) {
    while let Some((header, remainder)) = blocks.split_first_chunk_mut::<BLOCK_HEADER_BYTES>() {
        let length =
            (u32::from_le_bytes([header[0], header[1], header[2], header[3]]) as usize).min(remainder.len());
        header[..4].copy_from_slice(&(length as u32).to_le_bytes());
        header[4..8].copy_from_slice(&crc32fast::hash(&remainder[..length]).to_le_bytes());
        let header_crc = crc32fast::hash(&header[..8]);
        header[8..].copy_from_slice(&header_crc.to_le_bytes());
        blocks = &mut remainder[length..];
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut file = bytes.to_vec();
    if let Some(blocks) = file.get_mut(FILE_HEADER_BYTES..) {
        repair_block_headers(blocks);
    }
    if let Ok(mut replay) = Replay::new(&file[..], 1) {
        while let Ok(Some(_)) = replay.next_record() {}
        if let Err(error) = replay.world_mut().settle(Duration::from_millis(20)) {
            assert_ne!(error.code, SONO_ERROR_INTERNAL, "{error}");
        }
    }
});
