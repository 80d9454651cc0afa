//! Advances a world and blocks until its results are published.

use std::time::Duration;

use anyhow::Result;
use sonotrace::World;
use sonotrace::data::SONO_ERROR_TIMEOUT;

use crate::progress;

pub const NO_TIMEOUT: Duration = Duration::MAX;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// Commits a frame of `dt` seconds.
pub fn step_world(world: &mut World, dt: f32) -> Result<()> {
    world.commit(dt)?;
    Ok(world.wait_for_update(NO_TIMEOUT)?)
}

/// Converges every result, with a progress bar if that is slow.
pub fn settle_world(world: &mut World) -> Result<()> {
    let waiter = world.begin_settle()?;
    let mut bar = None;
    while let Err(error) = waiter.wait(PROGRESS_INTERVAL) {
        if error.code != SONO_ERROR_TIMEOUT {
            return Err(error.into());
        }
        let stats = world.get_stats();
        let bar =
            bar.get_or_insert_with(|| progress::create_bar("Building the level", stats.triangles as usize));
        bar.set_position(stats.triangles.saturating_sub(stats.triangles_building));
        if stats.triangles_building == 0 {
            bar.set_message("Tracing");
        }
    }
    Ok(world.finish_settle()?)
}
