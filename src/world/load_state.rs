//! Tracks whether the published scene lacks too much of the host's geometry to be traced.

use crate::simulation::{MAX_INLINE_INSTANCES, MAX_INLINE_TRIANGLES, PublishedScene};

#[derive(Default)]
pub struct LoadState {
    staged_triangle_count: usize,
    staged_instance_count: usize,
    /// The latest commit that added any geometry.
    last_addition_commit: u64,
    /// The latest commit that added enough geometry to need a background build.
    last_background_build_commit: u64,
}

impl LoadState {
    pub fn record_addition(&mut self, triangle_count: usize, instance_count: usize, commit: u64) {
        self.staged_triangle_count += triangle_count;
        self.staged_instance_count += instance_count;
        self.last_addition_commit = commit;
        if self.staged_triangle_count > MAX_INLINE_TRIANGLES
            || self.staged_instance_count > MAX_INLINE_INSTANCES
        {
            self.last_background_build_commit = commit;
        }
    }

    pub fn record_commit(&mut self) {
        self.staged_triangle_count = 0;
        self.staged_instance_count = 0;
    }

    /// Ignores small additions to a non-empty scene. Otherwise every spawned prop would delay new sounds.
    pub fn is_loading(&self, published: &PublishedScene) -> bool {
        let is_scene_empty = published.scene.instance_count() == 0;
        let required_commit =
            if is_scene_empty { self.last_addition_commit } else { self.last_background_build_commit };
        published.built_commit < required_commit
    }
}
