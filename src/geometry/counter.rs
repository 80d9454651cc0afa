//! Counts rays, for statistics.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SHARD_COUNT: usize = 64;

thread_local! {
    static SHARD_INDEX: Cell<usize> = const { Cell::new(0) };
}

#[derive(Default)]
#[repr(align(128))]
struct Shard(AtomicU64);

/// Has one cache line for each tracing thread, since an atomic addition would cost a tenth of a ray.
pub struct RayCounter {
    shards: [Shard; SHARD_COUNT],
}

impl RayCounter {
    /// Threads that never call this share shard 0.
    pub fn assign_thread_shard(shard_index: usize) {
        SHARD_INDEX.set(shard_index);
    }

    #[inline(always)]
    fn get_thread_shard(&self) -> &AtomicU64 {
        &self.shards[SHARD_INDEX.get() % SHARD_COUNT].0
    }

    #[inline(always)]
    pub fn add(&self, ray_count: u32) {
        let shard = self.get_thread_shard();
        shard.store(shard.load(Relaxed) + u64::from(ray_count), Relaxed);
    }

    /// Returns the number of rays that the calling thread has cast.
    pub fn get_thread_count(&self) -> u64 {
        self.get_thread_shard().load(Relaxed)
    }

    pub fn get_total_count(&self) -> u64 {
        self.shards.iter().map(|shard| shard.0.load(Relaxed)).sum()
    }
}

impl Default for RayCounter {
    fn default() -> Self {
        Self { shards: std::array::from_fn(|_| Shard::default()) }
    }
}
