//! Storage for one value for each listener and emitter.

use std::ops::Index;

use super::endpoint::{EndpointPair, EndpointState, Role};
use super::endpoint_table::EndpointTable;

/// A slot keeps its value when a new endpoint takes it over. That endpoint counts as teleported, which resets the pair.
#[derive(Default)]
pub struct PairTable<T> {
    /// By the listener's slot, then the emitter's.
    rows: Vec<Vec<T>>,
}

impl<T: Default> PairTable<T> {
    /// Resizes the table to match `endpoints`. Call it first in every update.
    pub fn match_endpoints(&mut self, endpoints: &EndpointTable) {
        if !endpoints.has_config_change {
            return;
        }
        let (listeners, emitters) = (endpoints.get_slots(Role::Listener), endpoints.get_slots(Role::Emitter));
        self.rows.resize_with(listeners.len(), Vec::new);
        for (row, listener) in self.rows.iter_mut().zip(listeners) {
            match listener {
                Some(_) => row.resize_with(emitters.len(), T::default),
                None => *row = Vec::new(),
            }
        }
    }

    pub fn get_slot_count(&self) -> usize {
        self.rows.iter().map(Vec::len).sum()
    }

    /// Splits each listener's row into blocks of `block_size` slots, for parallel loops.
    pub fn iter_blocks<'a>(
        &'a mut self,
        endpoints: &'a EndpointTable,
        block_size: usize,
    ) -> impl DoubleEndedIterator<Item = PairBlock<'a, T>> {
        let emitters = endpoints.get_slots(Role::Emitter);
        let rows = endpoints.get_slots(Role::Listener).iter().zip(&mut self.rows);
        rows.filter_map(|(listener, row)| Some((listener.as_ref()?, row))).flat_map(move |(listener, row)| {
            let blocks = emitters.chunks(block_size).zip(row.chunks_mut(block_size));
            blocks.map(move |(emitters, values)| PairBlock { listener, emitters, values })
        })
    }

    pub fn iter_mut<'a>(
        &'a mut self,
        endpoints: &'a EndpointTable,
    ) -> impl Iterator<Item = (EndpointPair<'a>, &'a mut T)> {
        self.iter_blocks(endpoints, usize::MAX).flat_map(PairBlock::into_pairs)
    }

    pub fn iter<'a>(
        &'a self,
        endpoints: &'a EndpointTable,
    ) -> impl Iterator<Item = (EndpointPair<'a>, &'a T)> {
        endpoints.iter(Role::Listener).flat_map(move |listener| {
            let pairs = endpoints.iter(Role::Emitter).map(move |emitter| EndpointPair { listener, emitter });
            pairs.map(move |pair| (pair, &self[pair]))
        })
    }
}

impl<T> Index<EndpointPair<'_>> for PairTable<T> {
    type Output = T;

    #[inline]
    fn index(&self, pair: EndpointPair) -> &T {
        &self.rows[pair.listener.get_slot()][pair.emitter.get_slot()]
    }
}

/// Consecutive slots of one listener's row.
pub struct PairBlock<'a, T> {
    listener: &'a EndpointState,
    emitters: &'a [Option<EndpointState>],
    values: &'a mut [T],
}

impl<'a, T> PairBlock<'a, T> {
    /// Skips empty slots.
    pub fn into_pairs(self) -> impl Iterator<Item = (EndpointPair<'a>, &'a mut T)> {
        self.emitters.iter().zip(self.values).filter_map(move |(emitter, value)| {
            Some((EndpointPair { listener: self.listener, emitter: emitter.as_ref()? }, value))
        })
    }
}
