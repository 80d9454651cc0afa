//! The list of stages, their order, and what each reads.

use std::time::Duration;

use super::channel::SharedState;
use super::context::UpdateContext;
use super::endpoint::EndpointPair;
use super::output::{EnvironmentOutput, PairOutput, compute_gain};
use super::scheduler::{Budget, Deadline, QueueReport};
use super::smoothing::get_smoothing_step;
use super::snapshot::Snapshot;
use super::stage::StageRunner;
use super::stages::direct::DirectStage;
use super::stages::path_refinement::PathRefinementStage;
use super::stages::path_search::{PathSearchStage, PublishedTrees};
use super::stages::ray_paths::RayPathStage;
use super::stages::reflected_energy::ReflectedEnergyStage;
use super::stages::reverb::ReverbStage;
use super::stages::visualisation::VisualisationStage;
use super::tuning::StageId;
use crate::data::{SonoStageStats, SonoStats};

const PATH_STAGES: [StageId; 2] = [StageId::PathSearch, StageId::PathRefinement];
const REFLECTION_STAGES: [StageId; 3] = [StageId::RayPaths, StageId::ReflectedEnergy, StageId::Reverb];

#[derive(Default)]
pub struct Pipeline {
    direct: StageRunner<DirectStage>,
    path_search: StageRunner<PathSearchStage>,
    path_refinement: StageRunner<PathRefinementStage>,
    ray_paths: StageRunner<RayPathStage>,
    reflected_energy: StageRunner<ReflectedEnergyStage>,
    reverb: StageRunner<ReverbStage>,
    visualisation: StageRunner<VisualisationStage>,
    pair_output: PairOutput,
    environment_output: EnvironmentOutput,
}

impl Pipeline {
    /// Returns the stages' statistics, and whether any has work left.
    pub fn run_stages(
        &mut self,
        context: &UpdateContext,
        has_immediate_queries: bool,
        deadline: Deadline,
    ) -> (SonoStats, bool) {
        let Self {
            direct,
            path_search,
            path_refinement,
            ray_paths,
            reflected_energy,
            reverb,
            visualisation,
            ..
        } = self;
        let demands = [
            direct.get_demand(),
            path_search.get_demand(),
            path_refinement.get_demand(),
            ray_paths.get_demand(),
            reflected_energy.get_demand(),
            reverb.get_demand(),
            visualisation.get_demand(),
        ];
        let budget = Budget::new(deadline, demands);
        let ((), direct_time) = deadline.measure_time(|| direct.run_update(context, (), &budget));

        // Paths and reflections do not read each other, so a second thread can run one of the two chains.
        let is_concurrent = context.def.threads > 1 && context.endpoints.iter_ray_casting().next().is_some();
        let get_chain_budget =
            |other_chain| if is_concurrent { budget.without_stages(other_chain) } else { budget };
        let run_paths = || {
            let budget = get_chain_budget(&REFLECTION_STAGES[..]);
            let requests =
                path_refinement.stage.collect_search_requests(context, &direct.stage, has_immediate_queries);
            path_search.run_update(context, &requests, &budget);
            path_refinement.run_update(context, (&direct.stage, &path_search.stage), &budget);
        };
        let run_reflections = || {
            let budget = get_chain_budget(&PATH_STAGES[..]);
            ray_paths.run_update(context, &direct.stage, &budget);
            reflected_energy.run_update(context, (&direct.stage, &ray_paths.stage), &budget);
            reverb.run_update(context, &ray_paths.stage, &budget);
        };
        let time_paths = || deadline.measure_time(run_paths).1;
        let time_reflections = || deadline.measure_time(run_reflections).1;
        let (path_time, reflection_time) = if is_concurrent {
            rayon::join(time_paths, time_reflections)
        } else {
            (time_paths(), time_reflections())
        };

        let get_gain =
            |pair: EndpointPair| compute_gain(context.def, pair, &direct.stage, &path_refinement.stage);
        let ((), visualisation_time) =
            deadline.measure_time(|| visualisation.run_update(context, &get_gain, &budget));

        let groups: [&[QueueReport]; 3] = [
            &[direct.report],
            &[path_search.report, path_refinement.report],
            &[ray_paths.report, reflected_energy.report, reverb.report, visualisation.report],
        ];
        let stats = SonoStats {
            direct: sum_stage_stats(groups[0], direct_time),
            paths: sum_stage_stats(groups[1], path_time),
            trails: sum_stage_stats(groups[2], reflection_time + visualisation_time),
            pairs_traced: direct.report.finished_count,
            pairs_waiting: direct.report.waiting_count,
            oldest_result_seconds: direct.report.max_wait_seconds,
            path_memory_bytes: path_search.stage.get_memory_bytes(),
            ..SonoStats::default()
        };
        (stats, groups.into_iter().flatten().any(|report| report.has_pending_work))
    }

    /// Combines and smooths the stages' results. Returns whether any value has yet to reach its target.
    pub fn write_outputs(
        &mut self,
        context: &UpdateContext,
        dt_seconds: f32,
        shared: &SharedState,
        snapshot: &mut Snapshot,
    ) -> bool {
        let step = get_smoothing_step(dt_seconds, context.def.smoothing_seconds * context.profile.time_scale);
        let (ray_paths, reverb) = (&self.ray_paths.stage, &self.reverb.stage);
        let reflected_energy = &mut self.reflected_energy.stage;
        shared.volume_curves.lock().evaluate_curves(&shared.log, |curves| {
            reflected_energy.update_volumes(context, curves);
            self.environment_output.update_targets(context, ray_paths, reverb, curves);
        });
        let reflection_stages = (ray_paths, &*reflected_energy, reverb, &self.visualisation.stage);
        let pair_stages = (&self.direct.stage, &self.path_refinement.stage, &*reflected_energy);
        self.environment_output.write_results(context, reflection_stages, step, &mut snapshot.environment)
            | self.pair_output.write_results(context, pair_stages, step, snapshot)
    }

    pub fn get_published_trees(&self) -> &PublishedTrees {
        self.path_search.stage.get_published_trees()
    }
}

fn sum_stage_stats(reports: &[QueueReport], time: Duration) -> SonoStageStats {
    SonoStageStats {
        milliseconds: time.as_secs_f32() * 1e3,
        rays: reports.iter().map(|report| report.ray_count).sum::<u64>() as u32,
    }
}
