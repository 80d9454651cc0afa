//! Reads and writes files, with errors that name them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// The remedy for text in which [`has_decoding_error`] is true.
pub const ENCODING_ADVICE: &str = "save the file as UTF-8";

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Decodes UTF-8, or the encoding that a byte order mark names. Invalid bytes become U+FFFD, so that they are
/// harmless in a comment. Check the text that is used with [`has_decoding_error`].
pub fn decode_text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

pub fn has_decoding_error(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

/// Creates the parent directory if it is missing.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, contents))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Returns the extension in lower case, or an empty string if there is none.
pub fn get_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn get_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Rejects an output path of another file type, so that a mistyped `--out` cannot overwrite a level.
pub fn check_output_extension(path: &Path, expected: &str) -> Result<()> {
    ensure!(get_extension(path) == expected, "--out must name a .{expected} file, not {}", path.display());
    Ok(())
}
