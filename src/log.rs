//! A world's log, which any thread writes and the host polls.

use std::collections::VecDeque;

use parking_lot::Mutex;

use crate::data::SonoLogKind;

/// An entry of a world's log. See [`World::poll_log`](crate::World::poll_log).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogEntry {
    /// The severity or event type. Never `SONO_LOG_NONE`.
    pub kind: SonoLogKind,
    /// The text of the entry.
    pub message: String,
}

/// A bounded queue that discards its oldest entry when full, so a host that never polls does not leak memory.
#[derive(Default)]
pub struct Log {
    entries: Mutex<VecDeque<LogEntry>>,
}

impl Log {
    const CAPACITY: usize = 1024;

    pub fn push(&self, kind: SonoLogKind, message: impl Into<String>) {
        let mut entries = self.entries.lock();
        if entries.len() == Self::CAPACITY {
            entries.pop_front();
        }
        entries.push_back(LogEntry { kind, message: message.into() });
    }

    pub fn pop(&self) -> Option<LogEntry> {
        self.entries.lock().pop_front()
    }
}
