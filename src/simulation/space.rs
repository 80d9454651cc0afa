//! A scene with its endpoints and caches, all in the coordinates of one reference frame.

use std::sync::atomic::AtomicBool;

use super::batch::ChangeBatch;
use super::change_log::ChangeLog;
use super::context::UpdateContext;
use super::endpoint_table::EndpointTable;
use super::pipeline::Pipeline;
use super::published_scene::PublishedScene;
use super::reference_frame::ReferenceFrame;
use super::scene_loader::SceneLoader;
use super::scheduler::SimulationTime;
use super::tuning::QualityProfile;
use crate::data::SonoWorldDef;

/// Changes are converted to local coordinates as they enter, and results to world coordinates as they leave.
pub struct SimulationSpace {
    frame: ReferenceFrame,
    pub loader: SceneLoader,
    change_log: ChangeLog,
    endpoints: EndpointTable,
    pipeline: Pipeline,
}

impl SimulationSpace {
    pub fn new(frame: ReferenceFrame, loader: SceneLoader) -> Self {
        Self {
            frame,
            change_log: ChangeLog::new(&loader.scene),
            loader,
            endpoints: EndpointTable::default(),
            pipeline: Pipeline::default(),
        }
    }

    pub fn apply_geometry(&mut self, batch: &mut ChangeBatch, commit: u64, cancellation: &AtomicBool) {
        self.loader.apply_changes(batch, commit, &self.frame, cancellation);
    }

    /// Logs the geometry that was applied, and applies the endpoints in `batch`.
    pub fn begin_update<'a>(
        &'a mut self,
        batch: &mut ChangeBatch,
        update_index: u64,
        time: SimulationTime,
        profile: QualityProfile,
        def: &'a SonoWorldDef,
        has_new_def: bool,
    ) -> (UpdateContext<'a>, &'a mut Pipeline) {
        let loader = &self.loader;
        let previous_cursor = self.change_log.get_cursor();
        self.change_log.record_changes(&loader.scene, &loader.changes, loader.has_material_change, &time);
        self.endpoints.apply_changes(batch, &self.frame, loader.built_commit, time.now_seconds);
        let context = UpdateContext {
            update_index,
            time,
            profile,
            def,
            has_new_def,
            frame: &self.frame,
            scene: &loader.scene,
            endpoints: &self.endpoints,
            change_log: &self.change_log,
            previous_cursor,
        };
        (context, &mut self.pipeline)
    }

    pub fn get_published_scene(&self) -> PublishedScene {
        PublishedScene {
            frame: self.frame,
            scene: self.loader.scene.clone(),
            built_commit: self.loader.built_commit,
            trees: self.pipeline.get_published_trees().clone(),
        }
    }
}
