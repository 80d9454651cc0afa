//! Every value that trades CPU time against latency or accuracy, with its unit.

use std::time::Duration;

use crate::acoustics::pathing::PathQuality;

/// How closely an update follows its inputs. Stages read these values, and do not ask whether the host is settling.
#[derive(Clone, Copy)]
pub struct QualityProfile {
    /// Multiplies every interval, period and smoothing time.
    pub time_scale: f32,
    /// Multiplies each emitter's `movement_tolerance`.
    pub tolerance_scale: f64,
    /// Multiplies `budget_ms`. A budget of 0 is unlimited.
    pub budget_scale: f32,
    pub path_quality: PathQuality,
    /// For low-priority pairs under high load.
    pub reduced_path_quality: PathQuality,
    /// Caches whose contents depend on earlier updates are rebuilt, so that results equal those of a new world.
    pub discards_history: bool,
}

impl QualityProfile {
    pub const REAL_TIME: Self = Self {
        time_scale: 1.0,
        tolerance_scale: 1.0,
        budget_scale: 1.0,
        path_quality: PathQuality::REAL_TIME,
        reduced_path_quality: PathQuality::LOW_PRIORITY,
        discards_history: false,
    };
    /// For `settle`.
    pub const EXACT: Self = Self {
        time_scale: 0.0,
        tolerance_scale: 0.0,
        budget_scale: 0.0,
        path_quality: PathQuality::EXACT,
        reduced_path_quality: PathQuality::EXACT,
        discards_history: true,
    };
}

/// The stages in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageId {
    Direct,
    PathSearch,
    PathRefinement,
    RayPaths,
    ReflectedEnergy,
    Reverb,
    Visualisation,
}

/// The fraction of the budget that each stage gets when all are overloaded, by [`StageId`].
pub const BUDGET_FRACTIONS: [f32; 7] = [0.45, 0.17, 0.16, 0.08, 0.07, 0.04, 0.03];

pub mod scheduler {
    use super::Duration;

    /// The shortest period. Every period is rounded to a power of two times this.
    pub const TICK_SECONDS: f32 = 1.0 / 60.0;
    /// Every update advances time by at least this, and a commit with a `dt` of 0 by one tick, so work always ends.
    pub const MIN_STEP_SECONDS: f32 = 0.001;
    /// Lets an interval that is a whole number of frames last exactly that many, despite rounding of `dt`.
    pub const INTERVAL_TOLERANCE_SECONDS: f64 = 1e-4;
    /// Geometry or an endpoint counts as in motion for this long after it last moved.
    pub const MOTION_TIMEOUT_SECONDS: f64 = 0.13;
    /// Withheld from the budget for the batches that are running when it ends.
    pub const OVERRUN_ALLOWANCE: Duration = Duration::from_micros(120);
    /// A stage that finished its work is expected to need this multiple of its last time.
    pub const DEMAND_HEADROOM: f32 = 1.5;
    /// How many times faster than a refresh a task of each class gains urgency.
    pub const DISCRETE_CHANGE_WEIGHT: f32 = 4.0;
    pub const MISSING_RESULT_WEIGHT: f32 = 1024.0;
}

pub mod audibility {
    /// An emitter with a `loudness` of 1 has the highest priority, 1, within this distance.
    pub const FULL_PRIORITY_METRES: f32 = 4.0;
    /// Bounds the ratio between the longest and the shortest wait.
    pub const MIN_PRIORITY: f32 = 1.0 / 16.0;
    pub const THRESHOLD_DB: f32 = -60.0;
}

pub mod change_log {
    /// More changes than this in one update are clustered.
    pub const MAX_NEW_REGIONS: usize = 48;
    /// For each mobility. Beyond this, the oldest regions are merged.
    pub const MAX_REGIONS: usize = 96;
    /// Covers the offset of reflection points from their surfaces, and rounding to `f32`.
    pub const MARGIN_METRES: f64 = 0.02;
    /// Successive poses share a region while it is at most this many times as large as one pose. A door's become
    /// its swept volume, and a vehicle leaves a row of regions.
    pub const MAX_SWEEP_RATIO: f64 = 2.5;
}

pub mod loader {
    /// An update builds new meshes itself up to this many triangles, which takes about 0.3 ms.
    pub const MAX_INLINE_TRIANGLES: usize = 1500;
    /// An update inserts new static instances itself up to this many.
    pub const MAX_INLINE_INSTANCES: usize = 400;
    /// The builder thread frees a mesh with more triangles than this.
    pub const MAX_INLINE_FREE_TRIANGLES: usize = 20_000;
}

pub mod path_search {
    /// The listener moves this far between searches: further for a large tree, in proportion to its nodes.
    pub const MIN_MOVE_METRES: f64 = 0.75;
    pub const MAX_MOVE_METRES: f64 = 3.0;
    pub const NODES_PER_METRE: f64 = 2500.0;
    /// Between searches while geometry changes: with occluded pairs, and with none.
    pub const INTERVAL_SECONDS: f32 = 1.0 / 6.0;
    pub const STANDBY_INTERVAL_SECONDS: f32 = 0.25;
    /// A search stops this far beyond the longest path in use.
    pub const LENGTH_MARGIN_METRES: f64 = 4.0;
    /// The last full-range tree serves beyond that, until the listener has moved this far or it is this old.
    pub const FULL_RANGE_MOVE_METRES: f64 = 4.0;
    pub const FULL_RANGE_LIFETIME_SECONDS: f32 = 2.0;
    /// A search depends on no geometry further than this outside its range: the largest cell plus its influence.
    pub const RANGE_MARGIN_METRES: f64 = 20.0;
    /// A tree that no pair has needed for this long is dropped.
    pub const IDLE_TIMEOUT_SECONDS: f32 = 5.0;
    /// Cells out of range are evicted each time that a listener has moved this far.
    pub const EVICTION_MOVE_METRES: f64 = 12.0;
    /// A first search publishes a partial tree at this many nodes, and again at each doubling.
    pub const FIRST_PREVIEW_NODES: usize = 64;
}

pub mod path_refinement {
    /// First results ignore the budget up to this many in an update. More than that is a level loading.
    pub const MAX_FIRST_RESULTS: usize = 32;
    /// A pair's refinement period is its detour ÷ priority times this.
    pub const PERIOD_SECONDS_PER_METRE: f32 = 0.024;
    /// Limits the period in proportion to the number of occluded pairs, so that a few pairs never wait.
    pub const PERIOD_SECONDS_PER_PAIR: f32 = 0.0007;
    pub const MAX_PERIOD_SECONDS: f32 = 0.15;
    pub const MAX_FIND_PERIOD_SECONDS: f32 = 0.067;
    /// Added to each detour while geometry is in motion, so that distant pairs with no detour wait too.
    pub const MOTION_DETOUR_METRES: f32 = 0.3;
    /// Paths are tested against moving geometry with at least this period for each occluded pair, up to a maximum.
    pub const VALIDATION_SECONDS_PER_PAIR: f32 = 0.00035;
    pub const MAX_VALIDATION_SECONDS: f32 = 0.067;
    /// Pairs with this period or more use the reduced quality while geometry is in motion. Otherwise only those at
    /// the maximum do.
    pub const REDUCED_QUALITY_PERIOD_SECONDS: f32 = 0.05;
    /// Candidates are found again once the endpoints have moved this far in total, plus this speed × the period.
    pub const FIND_MOVE_METRES: f64 = 0.4;
    pub const FIND_MOVE_METRES_PER_SECOND: f64 = 18.0;
    /// Or after this many searches through changed geometry, even if none differed near the emitter.
    pub const FIND_AFTER_REVISIONS: u64 = 2;
    /// Or once the widest aperture passes only this fraction of the energy that it did.
    pub const FIND_APERTURE_RATIO: f64 = 0.5;
    /// Under this detour, gain changes so fast that it follows the endpoints even within the movement tolerance.
    pub const STEEP_DETOUR_METRES: f64 = 0.3;
    /// A blocked path stays audible until a search has seen the change, but no longer than this.
    pub const MAX_HOLD_SECONDS: f32 = 0.5;
    /// A pair that has waited this long for the budget is no longer reviewed in each update.
    pub const OVERDUE_SECONDS: f32 = 0.1;
    /// A pair with no path gains urgency this many times faster.
    pub const UNREACHABLE_WEIGHT: f32 = 4.0;
}

pub mod reflections {
    /// However fast an endpoint moves, each of its packets moves at most once in this time.
    pub const PACKET_MOVE_INTERVAL_SECONDS: f32 = 0.066;
    /// The priority of a packet that serves only reverb, relative to one that casts shadow rays too.
    pub const REVERB_PACKET_PRIORITY: f32 = 0.5;
    /// Reverb varies slowly with position, so packets that serve only reverb use a lattice this much coarser.
    pub const REVERB_SPACING_RATIO: f64 = 2.0;
    /// Late paths are retraced at once if their origin is this many lattice spacings from their packet's.
    pub const LATE_PATH_MOVE_SPACINGS: f64 = 1.1;
    /// Nearly every late path meets a nearby door, so reverb follows geometry in motion with a long period.
    pub const REVERB_MOTION_PERIOD_SECONDS: f32 = 2.13;
    pub const REVERB_PERIOD_SECONDS: f32 = 0.133;
    /// Late paths that were retraced within this fraction of the period skip their time slot.
    pub const REVERB_INTERVAL_RATIO: f32 = 0.75;
    /// Shadow rays follow geometry in motion with this period for each target, up to a maximum. Targets in line of
    /// sight and the ray paths themselves use half of it.
    pub const MOTION_SECONDS_PER_TARGET: f32 = 0.00026;
    pub const MAX_MOTION_PERIOD_SECONDS: f32 = 0.133;
    /// Targets that no ray path sees use this multiple of it.
    pub const UNSEEN_PERIOD_RATIO: f32 = 4.0;
    /// Transmitted energy under the audibility threshold is refreshed with this period for each decibel under it.
    pub const INAUDIBLE_SECONDS_PER_DB: f32 = 0.2;
    pub const MAX_INAUDIBLE_PERIOD_SECONDS: f32 = 4.0;
    /// Intervals grow until an endpoint's targets cost about this many rays a second for each ray path and for each
    /// target. Only a hall full of moving emitters asks for more, and there the energies hardly change.
    pub const RAYS_PER_SECOND_PER_PATH: f32 = 1440.0;
    pub const RAYS_PER_SECOND_PER_TARGET: f32 = 360.0;
    pub const MAX_LOAD_INTERVAL_SECONDS: f32 = 1.0;
    /// A transmission ray finds all hits, and costs about this many shadow rays.
    pub const TRANSMISSION_RAY_COST: usize = 5;
    /// A target gains urgency this many times faster if it is in line of sight, and again if few ray paths see it.
    pub const SENSITIVE_TARGET_WEIGHT: f32 = 4.0;
    /// Targets within each distance, in metres, use a lattice with this multiple of the world's spacing.
    pub const TARGET_SPACING_RATIOS: [(f64, f64); 4] =
        [(4.0, 0.25), (8.0, 0.5), (16.0, 1.0), (f64::INFINITY, 2.0)];
}
