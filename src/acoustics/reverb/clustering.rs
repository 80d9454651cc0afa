//! Clusters emitters by reverb, with hysteresis so that small movements do not change the assignment.
//!
//! Distances are between the feature vectors of [`ReverbParameters::compute_feature_vector`].

use glam::Vec4;

use super::parameters::ReverbParameters;

/// An emitter this far from every centroid starts a new cluster, if one is free. It is about 25% of decay time.
const SPLIT_DISTANCE: f32 = 0.22;
/// Closer clusters are merged. It is well below `SPLIT_DISTANCE`, so a merge never reverses a split.
const MERGE_DISTANCE: f32 = 0.1;
/// An emitter moves only to a cluster that is closer than its own by more than this.
const HYSTERESIS_DISTANCE: f32 = 0.08;

type ParameterArray = [f32; size_of::<ReverbParameters>() / size_of::<f32>()];

pub struct ClusterMember<'a> {
    pub parameters: ReverbParameters,
    /// The previous assignment on input, and the new one on output.
    pub cluster_index: &'a mut Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ReverbCluster {
    /// `None` if the cluster is unused.
    pub parameters: Option<ReverbParameters>,
    pub member_count: u32,
}

/// Reassigns and reorders `members`, and returns `cluster_count` clusters. Cluster 0 has `listener_reverb`, if given.
pub fn update_clusters(
    listener_reverb: Option<ReverbParameters>,
    members: &mut [ClusterMember],
    cluster_count: usize,
) -> Vec<ReverbCluster> {
    // Sorting by value makes sums and ties independent of the emitters' slots.
    members.sort_by_cached_key(|member| {
        bytemuck::cast::<_, ParameterArray>(member.parameters).map(f32::to_bits)
    });
    for member in members.iter_mut() {
        *member.cluster_index = member.cluster_index.filter(|&index| index < cluster_count);
    }
    let mut centroids: Vec<Option<Vec4>> = compute_cluster_means(listener_reverb, members, cluster_count)
        .iter()
        .map(|cluster| cluster.parameters.map(|mean| mean.compute_feature_vector()))
        .collect();
    for index in 1..cluster_count {
        if centroids[index]
            .is_some_and(|centroid| find_nearest_cluster(&centroids[..index], centroid).1 < MERGE_DISTANCE)
        {
            centroids[index] = None;
        }
    }

    let features: Vec<Vec4> =
        members.iter().map(|member| member.parameters.compute_feature_vector()).collect();
    while let Some(free_index) = (1..cluster_count).find(|&index| centroids[index].is_none()) {
        let distances =
            features.iter().map(|&feature| (feature, find_nearest_cluster(&centroids, feature).1));
        let Some((outlier, SPLIT_DISTANCE..)) = distances.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        centroids[free_index] = Some(outlier);
    }
    for (member, &feature) in members.iter_mut().zip(&features) {
        let (nearest_index, distance) = find_nearest_cluster(&centroids, feature);
        let current_centroid = member.cluster_index.and_then(|index| centroids[index]);
        if current_centroid.is_none_or(|centroid| centroid.distance(feature) > distance + HYSTERESIS_DISTANCE)
        {
            *member.cluster_index = Some(nearest_index);
        }
    }
    compute_cluster_means(listener_reverb, members, cluster_count)
}

/// Returns the index and distance of the nearest centroid, or `(0, ∞)` if there is none.
fn find_nearest_cluster(centroids: &[Option<Vec4>], feature: Vec4) -> (usize, f32) {
    let distances = centroids
        .iter()
        .map(|centroid| centroid.map_or(f32::INFINITY, |centroid| centroid.distance(feature)));
    distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f32::INFINITY))
}

fn compute_cluster_means(
    listener_reverb: Option<ReverbParameters>,
    members: &[ClusterMember],
    cluster_count: usize,
) -> Vec<ReverbCluster> {
    let compute_mean = |index: usize| {
        let mut sums = ParameterArray::default();
        let mut member_count = 0;
        for member in members.iter().filter(|member| *member.cluster_index == Some(index)) {
            let values: ParameterArray = bytemuck::cast(member.parameters);
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
            member_count += 1;
        }
        let mean = (member_count > 0).then(|| bytemuck::cast(sums.map(|sum| sum / member_count as f32)));
        ReverbCluster { parameters: if index == 0 { listener_reverb.or(mean) } else { mean }, member_count }
    };
    (0..cluster_count).map(compute_mean).collect()
}
