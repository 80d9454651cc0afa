//! The capture file format. [`Reader`] parses a file into [`Record`]s, and [`Replay`](crate::Replay) plays them into a
//! world. `docs/capture.md` specifies the bytes.
//!
//! In the names of records, a *piece* is a geometry instance and a *source* is an endpoint: a listener or an emitter.

/// cbindgen:ignore
mod file;
/// cbindgen:ignore
mod record;
/// cbindgen:ignore
mod recorder;
/// cbindgen:ignore
mod results;
/// cbindgen:ignore
mod table;

pub use file::{MAGIC, ReadError, Reader, VERSION};
pub use record::*;
pub(crate) use recorder::{CaptureFile, FrameChanges, Recorder, ResultCursor};
pub use results::{Results, RowId};
pub use table::{Table, ambience_row, energy_row, propagation_row, reverb_row};
