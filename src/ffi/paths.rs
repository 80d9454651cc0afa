//! The function that returns a pair's path.

use super::pointers::{host_pointer, write_values};
use super::registry::call_with_world;
use crate::data::*;

/// Copies the vertices of the pair's shortest path as last published, from the listener to the emitter inclusive.
/// `count` receives the path's vertex count: 2 with line of sight, and 0 if there is no path. At most `capacity`
/// vertices are written. `points` may be null if `capacity` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_emitter_get_path(
    emitter: SonoEmitter,
    listener: SonoListener,
    points: *mut SonoVector3D,
    capacity: u32,
    count: *mut u32,
) -> SonoResult {
    call_with_world(emitter, |world| {
        let points = host_pointer!(points).into_output_slice("points", capacity as usize)?;
        let count = host_pointer!(count).into_output("count")?;
        let path = world.get_path(listener, emitter)?;
        count.write(path.len() as u32);
        write_values(points, path);
        Ok(())
    })
}
