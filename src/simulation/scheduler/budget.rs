//! Divides an update's time among the stages.

use std::time::Duration;

use super::clock::Deadline;
use crate::simulation::tuning::scheduler::DEMAND_HEADROOM;
use crate::simulation::tuning::{BUDGET_FRACTIONS, StageId};

/// The time that a stage is expected to need, judging by its last update.
#[derive(Clone, Copy, Default)]
pub struct StageDemand(Duration);

impl StageDemand {
    pub fn estimate(used: Duration, has_waiting_tasks: bool) -> Self {
        Self(if has_waiting_tasks { Duration::MAX } else { used.mul_f32(DEMAND_HEADROOM) })
    }
}

#[derive(Clone, Copy)]
pub struct Budget<'a> {
    deadline: Deadline<'a>,
    /// By [`StageId`].
    demands: [StageDemand; BUDGET_FRACTIONS.len()],
    fractions: [f32; BUDGET_FRACTIONS.len()],
}

impl<'a> Budget<'a> {
    pub fn new(deadline: Deadline<'a>, demands: [(StageId, StageDemand); BUDGET_FRACTIONS.len()]) -> Self {
        let mut budget = Self { deadline, demands: Default::default(), fractions: BUDGET_FRACTIONS };
        demands.into_iter().for_each(|(stage, demand)| budget.demands[stage as usize] = demand);
        budget
    }

    /// Returns the budget of one thread, while `stages` run on another.
    pub fn without_stages(mut self, stages: &[StageId]) -> Self {
        stages.iter().for_each(|&stage| self.fractions[stage as usize] = 0.0);
        self
    }

    /// Gives `stage` all the remaining time, less each later stage's fraction of it. A later stage that needs less
    /// than its fraction has only that much reserved, so unused time passes to earlier stages as well as later ones.
    pub fn allot_deadline(&self, stage: StageId) -> Deadline<'a> {
        let end = self.deadline.end.map(|end| {
            let remaining = end.saturating_duration_since(self.deadline.clock.now());
            let total_fraction: f32 = self.fractions[stage as usize..].iter().sum();
            let later_stages = self.fractions.iter().zip(self.demands).skip(stage as usize + 1);
            let reservations = later_stages
                .map(|(fraction, demand)| remaining.mul_f32(fraction / total_fraction).min(demand.0));
            end - reservations.sum::<Duration>()
        });
        Deadline { end, ..self.deadline }
    }
}
