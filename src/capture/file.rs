//! File framing: a header, then blocks of records. Each block has checksums, which distinguish a truncated file from a
//! corrupt one.

use std::fmt;
use std::io::{self, Read, Write};

use borsh::{BorshDeserialize, BorshSerialize};

use super::record::Record;

/// The first bytes of every capture file.
pub const MAGIC: &[u8; 8] = b"SONOCAPT";
/// The format version that this release writes, and the latest that it reads. Any new record, field or column
/// increments it.
pub const VERSION: u32 = 1;
/// The payload length, the payload's CRC-32, and the CRC-32 of those two.
const BLOCK_HEADER_BYTES: usize = 12;
/// A block is flushed when it reaches this size. No record is larger than three times this size.
const FLUSH_THRESHOLD_BYTES: usize = 1 << 20;
const MAX_PAYLOAD_BYTES: u32 = 4 << 20;

pub struct BlockWriter<W> {
    output: W,
    /// Starts with space for the header, so that a block takes one write call.
    block: Vec<u8>,
}

impl<W: Write> BlockWriter<W> {
    pub fn new(mut output: W) -> io::Result<Self> {
        output.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        Ok(Self { output, block: vec![0; BLOCK_HEADER_BYTES] })
    }

    pub fn write_record(&mut self, record: impl Into<Record>) -> io::Result<()> {
        record.into().serialize(&mut self.block)?;
        if self.block.len() >= FLUSH_THRESHOLD_BYTES { self.flush_block() } else { Ok(()) }
    }

    /// Passes the buffered records to the operating system, so that they survive a crash of this process.
    pub fn flush_block(&mut self) -> io::Result<()> {
        let (header, payload) = self.block.split_at_mut(BLOCK_HEADER_BYTES);
        if !payload.is_empty() {
            let fields = [payload.len() as u32, crc32fast::hash(payload)].map(u32::to_le_bytes);
            header[..8].copy_from_slice(fields.as_flattened());
            header[8..].copy_from_slice(&crc32fast::hash(fields.as_flattened()).to_le_bytes());
            self.output.write_all(&self.block)?;
            self.block.truncate(BLOCK_HEADER_BYTES);
        }
        Ok(())
    }
}

/// The reason why a capture cannot be read any further. Truncation is not an error: see [`Reader::is_complete`].
#[derive(Debug)]
pub enum ReadError {
    /// Reading failed, or a replay failed for a reason other than the file's contents.
    Io(io::Error),
    /// The input does not start with [`MAGIC`] and a version.
    NotACapture,
    /// The file's format version is greater than [`VERSION`].
    Newer {
        /// The file's format version.
        version: u32,
    },
    /// A checksum, a record or a value is invalid.
    Damaged {
        /// The byte offset of the invalid block. Everything before it is valid.
        offset: u64,
        /// Names the invalid value.
        cause: String,
    },
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(formatter),
            Self::NotACapture => {
                formatter.write_str("not a Sonotrace capture: it does not start with SONOCAPT and a version")
            }
            Self::Newer { version } => write!(
                formatter,
                "the capture has format version {version}, and Sonotrace {} reads up to version {VERSION}: use a newer release",
                env!("CARGO_PKG_VERSION")
            ),
            Self::Damaged { offset, cause } => {
                write!(formatter, "the capture is damaged at byte {offset}: {cause}")
            }
        }
    }
}

impl std::error::Error for ReadError {}

/// Parses records from untrusted bytes, buffering one block at a time. It validates their structure;
/// [`Replay`](crate::Replay) also validates their values.
pub struct Reader<R> {
    input: R,
    version: u32,
    block: io::Cursor<Vec<u8>>,
    /// The file offset of the current block's header.
    block_offset: u64,
    bytes_read: u64,
    is_complete: bool,
}

impl<R: Read> Reader<R> {
    /// Reads and validates the file header.
    pub fn new(input: R) -> Result<Self, ReadError> {
        let mut reader = Self {
            input,
            version: 0,
            block: Default::default(),
            block_offset: 0,
            bytes_read: 0,
            is_complete: false,
        };
        reader.fill_buffer(MAGIC.len() as u32 + 4)?;
        let version =
            reader.block.get_ref().strip_prefix(MAGIC).and_then(|bytes| u32::try_from_slice(bytes).ok());
        match version {
            None | Some(0) => Err(ReadError::NotACapture),
            Some(version) if version > VERSION => Err(ReadError::Newer { version }),
            Some(version) => Ok(Self { version, block: Default::default(), ..reader }),
        }
    }

    /// Returns the file's format version.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Returns true once [`Record::End`] has been read. A file that ends before that record is truncated.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Returns the number of bytes consumed from the input.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    /// Returns the next record, or `None` after the last complete block.
    pub fn next_record(&mut self) -> Result<Option<Record>, ReadError> {
        let is_block_consumed = self.block.position() == self.block.get_ref().len() as u64;
        if self.is_complete || (is_block_consumed && !self.read_block()?) {
            return Ok(None);
        }
        let record =
            Record::deserialize_reader(&mut self.block).map_err(|error| self.make_corruption_error(error))?;
        self.is_complete = matches!(record, Record::End(_));
        Ok(Some(record))
    }

    pub(crate) fn make_corruption_error(&self, cause: impl fmt::Display) -> ReadError {
        ReadError::Damaged { offset: self.block_offset, cause: cause.to_string() }
    }

    /// Returns false if the input ends before the end of the block.
    fn read_block(&mut self) -> Result<bool, ReadError> {
        self.block_offset = self.bytes_read;
        if !self.fill_buffer(BLOCK_HEADER_BYTES as u32)? {
            return Ok(false);
        }
        let header = self.block.get_ref();
        let [payload_bytes, payload_crc, header_crc] =
            <[u32; 3]>::try_from_slice(header).map_err(ReadError::Io)?;
        self.check_crc("block header", &header[..8], header_crc)?;
        if payload_bytes > MAX_PAYLOAD_BYTES {
            return Err(self.make_corruption_error(format_args!(
                "block length is {payload_bytes} bytes, and the limit is {MAX_PAYLOAD_BYTES}"
            )));
        }
        if !self.fill_buffer(payload_bytes)? {
            return Ok(false);
        }
        self.check_crc("block payload", self.block.get_ref(), payload_crc)?;
        self.block.set_position(0);
        Ok(true)
    }

    fn check_crc(&self, name: &str, bytes: &[u8], expected_crc: u32) -> Result<(), ReadError> {
        let actual_crc = crc32fast::hash(bytes);
        if actual_crc == expected_crc {
            return Ok(());
        }
        Err(self.make_corruption_error(format_args!(
            "{name} CRC-32 is {actual_crc:#010x}, expected {expected_crc:#010x}"
        )))
    }

    /// Replaces the buffer with the next `byte_count` bytes, and returns false if the input has fewer. The cursor is
    /// left at the end, so that unverified bytes are never parsed as records.
    fn fill_buffer(&mut self, byte_count: u32) -> Result<bool, ReadError> {
        self.block.get_mut().clear();
        let result = (&mut self.input).take(byte_count.into()).read_to_end(self.block.get_mut());
        let length = self.block.get_ref().len() as u64;
        self.block.set_position(length);
        self.bytes_read += length;
        result.map(|_| length == u64::from(byte_count)).map_err(ReadError::Io)
    }
}
