//! The state of a replay, apart from its world. The world is owned either by the replay or by the C ABI's registry.

use std::io::{self, Read};

use super::player::Player;
use crate::capture::{ReadError, Reader, Record};
use crate::data::*;
use crate::error::{self, Error};
use crate::world::check;
use crate::world::coordinates::CoordinateConverter;

pub struct Playback<R> {
    pub reader: Reader<R>,
    pub player: Player,
    pub initial_def: SonoWorldDef,
    pub coordinates: CoordinateConverter,
}

/// Attributes `error` to the file's current block, unless the system or the library caused it.
fn convert_error(reader: &Reader<impl Read>, error: Error) -> ReadError {
    match error.code {
        SONO_ERROR_SYSTEM | SONO_ERROR_INTERNAL => ReadError::Io(io::Error::other(error)),
        _ => reader.make_corruption_error(error),
    }
}

impl<R: Read> Playback<R> {
    /// Reads the settings record, and calls `create_world` with those settings and `thread_count`.
    pub fn open<W>(
        input: R,
        thread_count: u32,
        create_world: impl FnOnce(&SonoWorldDef) -> error::Result<W>,
    ) -> Result<(Self, W), ReadError> {
        check::range("thread_count", thread_count, 1..=SONO_MAX_THREADS)
            .map_err(|error| ReadError::Io(io::Error::new(io::ErrorKind::InvalidInput, error)))?;
        let mut reader = Reader::new(input)?;
        let initial_def = match reader.next_record()? {
            Some(Record::Settings(settings)) => settings.def,
            // A file that is truncated before its first frame is an empty capture.
            None => SonoWorldDef::default(),
            Some(_) => return Err(reader.make_corruption_error("the first record is not Settings (kind 1)")),
        };
        let coordinates = CoordinateConverter::new("def.space", &initial_def.space)
            .map_err(|error| convert_error(&reader, error))?;
        let world =
            create_world(&SonoWorldDef { threads: thread_count, ..initial_def }).map_err(|error| {
                // Here, the only limit is the number of worlds in the process.
                match error.code {
                    SONO_ERROR_LIMIT_EXCEEDED => ReadError::Io(io::Error::other(error)),
                    _ => convert_error(&reader, error),
                }
            })?;
        Ok((Self { reader, player: Player::default(), initial_def, coordinates }, world))
    }

    /// Reads a record, and calls `apply_record` to stage it in the world.
    pub fn next_record(
        &mut self,
        apply_record: impl FnOnce(&mut Player, &Record) -> error::Result,
    ) -> Result<Option<Record>, ReadError> {
        let Some(record) = self.reader.next_record()? else { return Ok(None) };
        apply_record(&mut self.player, &record).map_err(|error| convert_error(&self.reader, error))?;
        Ok(Some(record))
    }
}
