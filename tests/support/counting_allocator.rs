//! A global allocator that counts allocations and allocated bytes. Including this module installs it.
#![allow(dead_code, reason = "each binary uses a subset of this module")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;
static ALLOCATED_BYTES: AtomicIsize = AtomicIsize::new(0);

thread_local! {
    static ALLOCATION_COUNT: Cell<u64> = const { Cell::new(0) };
}

// SAFETY: every call is forwarded to `System` with its arguments unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATION_COUNT.set(ALLOCATION_COUNT.get() + 1);
        ALLOCATED_BYTES.fetch_add(layout.size() as isize, Relaxed);
        // SAFETY: the caller upholds the `GlobalAlloc` contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        ALLOCATED_BYTES.fetch_sub(layout.size() as isize, Relaxed);
        // SAFETY: the caller upholds the `GlobalAlloc` contract.
        unsafe { System.dealloc(pointer, layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        ALLOCATION_COUNT.set(ALLOCATION_COUNT.get() + 1);
        ALLOCATED_BYTES.fetch_add(size as isize - layout.size() as isize, Relaxed);
        // SAFETY: the caller upholds the `GlobalAlloc` contract.
        unsafe { System.realloc(pointer, layout, size) }
    }
}

/// Returns the bytes currently allocated by all threads.
pub fn get_allocated_bytes() -> isize {
    ALLOCATED_BYTES.load(Relaxed)
}

pub fn get_thread_allocation_count() -> u64 {
    ALLOCATION_COUNT.get()
}
