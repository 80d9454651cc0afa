//! Hands visualisation points to their reader, in the library's arrays or in the host's memory.

use std::ptr;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::acoustics::point_cloud::PointCloud;
use crate::data::{SonoVisualisation, SonoVisualisationArrays};

/// Memory of the host's that any thread may write.
#[derive(Clone, Copy)]
pub struct HostBuffer(SonoVisualisationArrays);

// SAFETY: the caller of `new` guarantees that any thread may write the memory.
unsafe impl Send for HostBuffer {}

impl HostBuffer {
    /// # Safety
    /// Each array that is not null must be aligned and writable for `capacity` entries, from any thread, until
    /// the call that takes this value returns or, for [`PointBuffer::set_host_buffer`], until it is replaced.
    pub unsafe fn new(arrays: SonoVisualisationArrays) -> Self {
        Self(arrays)
    }

    /// Writes as many points as fit from `offset` on. It never reads the memory, which may be write-combined.
    fn write_points(&self, cloud: &PointCloud, offset: u32, sequence: u64) -> WrittenRange {
        let count = cloud.points.len().min((self.0.capacity - offset) as usize);
        fn copy_values<T: Copy>(values: &[T], array: *mut T, offset: u32) {
            if !array.is_null() {
                // SAFETY: the caller of `new` guarantees `capacity` entries, and the values end within them.
                unsafe {
                    ptr::copy_nonoverlapping(values.as_ptr(), array.add(offset as usize), values.len())
                };
            }
        }
        copy_values(&cloud.points[..count], self.0.points, offset);
        copy_values(&cloud.normals[..count], self.0.normals, offset);
        copy_values(&cloud.energy[..count], self.0.energy, offset);
        copy_values(&cloud.delay_seconds[..count], self.0.delay_seconds, offset);
        WrittenRange { offset, count: count as u32, dropped: (cloud.points.len() - count) as u32, sequence }
    }

    fn describe_range(&self, written: WrittenRange) -> SonoVisualisation {
        let WrittenRange { offset, count, dropped, sequence } = written;
        SonoVisualisation {
            count,
            offset,
            sequence,
            dropped,
            points: self.0.points,
            normals: self.0.normals,
            energy: self.0.energy,
            delay_seconds: self.0.delay_seconds,
            padding: 0,
            reserved: [0; 4],
        }
    }
}

/// One point cloud in a host buffer.
#[derive(Clone, Copy, Default)]
struct WrittenRange {
    offset: u32,
    count: u32,
    dropped: u32,
    sequence: u64,
}

struct DoubleBuffer {
    memory: HostBuffer,
    newest: WrittenRange,
    /// What the reader was last given, and may still be reading.
    held: Option<WrittenRange>,
}

#[derive(Default)]
struct BufferState {
    cloud: Arc<PointCloud>,
    sequence: u64,
    /// Keeps the library's arrays alive for the reader that was last given them.
    held: Option<Arc<PointCloud>>,
    buffer: Option<DoubleBuffer>,
}

/// Shared by the simulation and the world.
#[derive(Default)]
pub struct PointBuffer {
    /// Never locked while points are copied, so a reader does not wait for them.
    state: Mutex<BufferState>,
    /// Locked while the host's memory is written.
    write_lock: Mutex<()>,
}

impl PointBuffer {
    /// The previous buffer is not written after this returns.
    pub fn set_host_buffer(&self, memory: Option<HostBuffer>) {
        let _guard = self.write_lock.lock();
        self.state.lock().buffer =
            memory.map(|memory| DoubleBuffer { memory, newest: WrittenRange::default(), held: None });
    }

    /// Publishes an empty cloud, unless the endpoint has no visualisation rays and has already been cleared.
    pub(super) fn clear_points(&self) {
        if self.state.lock().cloud.max_point_count != 0 {
            self.publish_points(PointCloud::default());
            self.flush_to_host();
        }
    }

    pub(super) fn publish_points(&self, cloud: PointCloud) {
        let cloud = Arc::new(cloud);
        let mut state = self.state.lock();
        state.sequence += 2;
        let _freed_after_unlock = std::mem::replace(&mut state.cloud, cloud);
        drop(state);
    }

    /// Writes the newest cloud to the host's buffer, unless it is already there.
    pub fn flush_to_host(&self) {
        let _guard = self.write_lock.lock();
        let mut state = self.state.lock();
        let BufferState { cloud, sequence, buffer: Some(buffer), .. } = &mut *state else { return };
        if buffer.newest.sequence == *sequence {
            return;
        }
        let (cloud, sequence, memory) = (cloud.clone(), *sequence, buffer.memory);
        let half_capacity = memory.0.capacity / 2;
        let offset = if cloud.max_point_count > half_capacity as usize {
            // An odd sequence number tells the reader that its only copy is being overwritten.
            buffer.newest.sequence = sequence - 1;
            0
        } else {
            // The half that the reader holds is kept, even if that overwrites a newer cloud that it never read.
            buffer.newest = buffer.held.unwrap_or(buffer.newest);
            if buffer.newest.offset == 0 && buffer.newest.sequence != 0 { half_capacity } else { 0 }
        };
        drop(state);

        let written = memory.write_points(&cloud, offset, sequence);
        if let Some(buffer) = &mut self.state.lock().buffer {
            buffer.newest = written;
        }
    }

    /// Returns the newest complete cloud. It stays unchanged until the next call if there is capacity for two.
    pub fn read_points(&self) -> SonoVisualisation {
        let mut state = self.state.lock();
        if let Some(buffer) = &mut state.buffer {
            buffer.held = Some(buffer.newest);
            return buffer.memory.describe_range(buffer.newest);
        }
        let cloud = state.cloud.clone();
        fn get_pointer<T>(values: &[T]) -> *const T {
            if values.is_empty() { ptr::null() } else { values.as_ptr() }
        }
        let description = SonoVisualisation {
            count: cloud.points.len() as u32,
            offset: 0,
            sequence: state.sequence,
            dropped: 0,
            points: get_pointer(&cloud.points),
            normals: get_pointer(&cloud.normals),
            energy: get_pointer(&cloud.energy),
            delay_seconds: get_pointer(&cloud.delay_seconds),
            padding: 0,
            reserved: [0; 4],
        };
        state.held = Some(cloud);
        description
    }

    /// Copies the newest cloud on the calling thread.
    pub fn copy_points(&self, memory: HostBuffer) -> SonoVisualisation {
        let state = self.state.lock();
        let (cloud, sequence) = (state.cloud.clone(), state.sequence);
        drop(state);
        memory.describe_range(memory.write_points(&cloud, 0, sequence))
    }
}
