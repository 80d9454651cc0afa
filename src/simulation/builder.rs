//! The low-priority thread for work that is too large for an update: building BVHs and freeing large meshes.

use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Weak};

use super::batch::InstanceDesc;
use super::channel::SharedState;
use super::mesh::Mesh;
use crate::geometry::{Instance, MobilityMask, TopLevelBvh, TopLevelMerge};

pub enum BuildJob {
    Load {
        meshes: Vec<Weak<Mesh>>,
        instances: Vec<InstanceDesc>,
    },
    Merge(TopLevelMerge),
    /// Freeing a large mesh can take milliseconds.
    Free(Vec<Arc<Instance>>),
}

pub enum BuildResult {
    /// For each mobility, a top-level BVH and its instances.
    Loaded(Vec<(TopLevelBvh, Vec<Arc<Instance>>)>),
    Merged(TopLevelBvh),
}

/// Returns when the sender of `jobs` is dropped.
pub fn run_builder(shared: &SharedState, jobs: Receiver<BuildJob>, results: &Sender<BuildResult>) {
    for job in jobs {
        let result = match job {
            BuildJob::Load { meshes, instances } => load_instances(&meshes, instances, &shared.cancellation),
            BuildJob::Merge(merge) => BuildResult::Merged(merge.build_bvh()),
            BuildJob::Free(instances) => {
                drop(instances);
                continue;
            }
        };
        if results.send(result).is_ok() {
            shared.request_update();
        }
    }
}

fn load_instances(meshes: &[Weak<Mesh>], descs: Vec<InstanceDesc>, cancellation: &AtomicBool) -> BuildResult {
    meshes.iter().filter_map(Weak::upgrade).for_each(|mesh| mesh.build_shape(cancellation));
    let build_instance = |desc: InstanceDesc| {
        desc.mesh.build_shape(cancellation);
        desc.into_instance()
    };
    let instances: Vec<Arc<Instance>> = descs.into_iter().filter_map(build_instance).collect();
    let build_top_level = |mobility: MobilityMask| {
        let members: Vec<_> =
            instances.iter().filter(|instance| instance.properties.mobility == mobility).cloned().collect();
        (TopLevelBvh::new(members.iter().map(|member| &**member)), members)
    };
    BuildResult::Loaded(MobilityMask::CLASSES.map(build_top_level).into())
}
