//! The data that the host's thread copies for the writer thread.

use crate::acoustics::volume_curve::VolumeCurve;
use crate::capture::record::Commit;
use crate::capture::table::{Table, ambience_row, energy_row, propagation_row, reverb_row};
use crate::data::*;
use crate::geometry::Material;
use crate::simulation::{
    ChangeBatch, EndpointConfig, EndpointPose, EnvironmentResults, InstanceDesc, SimulationHandle,
};

/// Much less than a triangle's size, because the world almost always shares the mesh.
const QUEUED_BYTES_PER_TRIANGLE: usize = 4;

/// The entries of a batch, each with its slot. Meshes are shared, not copied.
pub struct FrameChanges {
    pub def: Option<SonoWorldDef>,
    /// The voice formula, then the ambience formula.
    pub formulas: Option<[VolumeCurve; 2]>,
    pub materials: Vec<(usize, Material)>,
    pub instances: Vec<(usize, Option<InstanceDesc>)>,
    /// Indexed by role.
    pub configs: [Vec<(usize, Option<EndpointConfig>)>; 2],
    /// Indexed by role.
    pub poses: [Vec<(usize, EndpointPose)>; 2],
    /// The size of the batch's new meshes, which a queued frame may keep alive.
    pub new_triangle_count: usize,
}

impl FrameChanges {
    pub fn from_batch(batch: &ChangeBatch) -> Self {
        // A mesh is written with its first instance, so `meshes` only contributes to the size.
        let ChangeBatch {
            def,
            volume_curves,
            materials,
            meshes,
            instances,
            configs,
            poses,
            destroyed_instances: _,
            forces_update: _,
        } = batch;
        Self {
            def: *def,
            formulas: volume_curves.clone(),
            materials: materials.get_entries().to_vec(),
            instances: instances.get_entries().to_vec(),
            configs: configs.each_ref().map(|configs| configs.get_entries().to_vec()),
            poses: poses.each_ref().map(|poses| poses.get_entries().to_vec()),
            new_triangle_count: meshes
                .get_entries()
                .iter()
                .flat_map(|(_, mesh)| mesh)
                .map(|mesh| mesh.cost_in_triangles)
                .sum(),
        }
    }

    fn estimate_bytes(&self) -> usize {
        size_of_val(&self.materials[..])
            + size_of_val(&self.instances[..])
            + self.configs.iter().map(|configs| size_of_val(&configs[..])).sum::<usize>()
            + self.poses.iter().map(|poses| size_of_val(&poses[..])).sum::<usize>()
            + self.new_triangle_count * QUEUED_BYTES_PER_TRIANGLE
    }
}

/// The published results that have changed since a [`ResultCursor`].
pub struct ResultDelta {
    pub is_settled: bool,
    /// The emitter, the listener and their result.
    pairs: Vec<(HandleKey, HandleKey, SonoPropagation)>,
    /// The results of all endpoints, if any has changed.
    pub reflections: Option<EnvironmentResults>,
}

impl ResultDelta {
    /// Calls `visit` with each row's table, endpoint, listener (in a table of pairs) and values.
    pub fn visit_rows(&self, mut visit: impl FnMut(Table, HandleKey, Option<HandleKey>, &[f32])) {
        for (emitter, listener, propagation) in &self.pairs {
            visit(Table::Propagation, *emitter, Some(*listener), &propagation_row(propagation));
        }
        for results in self.reflections.iter().flat_map(EnvironmentResults::iter) {
            visit(Table::Ambience, results.endpoint, None, &ambience_row(&results.ambience));
            visit(Table::Reverb, results.endpoint, None, &reverb_row(&results.reverb));
            for (listener, energy) in &results.energies {
                visit(Table::Energy, results.endpoint, Some(*listener), &energy_row(energy));
            }
        }
    }

    fn estimate_bytes(&self) -> usize {
        let reflections = self.reflections.iter().flat_map(EnvironmentResults::iter);
        size_of_val(&self.pairs[..])
            + reflections
                .map(|results| size_of_val(results) + size_of_val(&results.energies[..]))
                .sum::<usize>()
    }
}

/// The version of the results that were last polled.
#[derive(Default)]
pub struct ResultCursor {
    update: u64,
    reflections_revision: u64,
    is_settled: bool,
}

impl ResultCursor {
    /// Advances to the latest snapshot. Returns `None` if it has no new update and has not become settled.
    pub fn poll_results(
        &mut self,
        simulation: &mut SimulationHandle,
        can_be_settled: bool,
    ) -> Option<ResultDelta> {
        // Read before the snapshot, so that the snapshot is at least as recent as this flag.
        let is_settled = can_be_settled && simulation.is_settled();
        let snapshot = simulation.read_snapshot();
        let current = Self {
            update: snapshot.update_index,
            reflections_revision: snapshot.environment.version,
            is_settled,
        };
        let previous = std::mem::replace(self, current);
        if previous.update == self.update && (previous.is_settled || !is_settled) {
            return None;
        }
        let mut pairs = Vec::new();
        for results in &snapshot.listeners {
            let changed_pairs = results.pairs.iter().filter(|pair| pair.changed_update > previous.update);
            pairs.extend(changed_pairs.map(|pair| (pair.emitter, results.listener, pair.propagation)));
        }
        let reflections = (previous.reflections_revision != self.reflections_revision)
            .then(|| snapshot.environment.clone());
        Some(ResultDelta { is_settled, pairs, reflections })
    }
}

pub struct Frame {
    /// The results that were published before the commit.
    pub results: Option<ResultDelta>,
    /// `None` ends the capture.
    pub commit: Option<(FrameChanges, Commit)>,
}

impl Frame {
    /// Estimates the memory that the frame retains while it is queued.
    pub fn estimate_bytes(&self) -> usize {
        size_of::<Self>()
            + self.results.as_ref().map_or(0, ResultDelta::estimate_bytes)
            + self.commit.as_ref().map_or(0, |(changes, _)| changes.estimate_bytes())
    }
}
