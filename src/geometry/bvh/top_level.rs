//! An immutable BVH over some of a scene's instances. An entry becomes stale when its instance is replaced.

use std::sync::atomic::AtomicBool;

use bvh::bvh::{Bvh, BvhNode};
use glam::Vec3A;

use super::binary::{BinaryNode, BinaryNodeKind, BuildPrimitive};
use super::bvh8::{Bvh8, LEAF_FLAG};
use super::sah_builder::{SplitMethod, build_binary_bvh};
use crate::geometry::instance::Instance;
use crate::geometry::math::aabb::Aabb32;

/// Identifies one generation of the instance in a slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::geometry) struct InstanceKey {
    pub slot: u32,
    pub generation: u64,
}

impl From<&Instance> for InstanceKey {
    fn from(instance: &Instance) -> Self {
        Self { slot: instance.properties.slot, generation: instance.generation }
    }
}

/// A top-level acceleration structure (TLAS).
pub struct TopLevelBvh {
    /// A leaf index is an index into `keys`.
    pub(in crate::geometry) bvh: Bvh8,
    /// Sorted.
    pub(in crate::geometry) keys: Vec<InstanceKey>,
}

impl TopLevelBvh {
    pub fn new<'a>(instances: impl IntoIterator<Item = &'a Instance>) -> Self {
        let mut entries: Vec<(InstanceKey, Aabb32)> = instances
            .into_iter()
            .map(|instance| (InstanceKey::from(instance), Aabb32::from(&instance.bounds)))
            .collect();
        entries.sort_unstable_by_key(|&(key, _)| key);
        let mut primitives: Vec<BuildPrimitive> = entries
            .iter()
            .zip(0..)
            .map(|(&(_, bounds), source_index)| BuildPrimitive {
                bounds,
                source_index,
                surface_area: bounds.half_area(),
            })
            .collect();
        let (mut bvh, leaf_ranges) = (!primitives.is_empty())
            .then(|| Bvh8::from_binary(&build_with_bvh_crate(&mut primitives), &primitives))
            .flatten()
            .or_else(|| {
                let nodes =
                    build_binary_bvh(&mut primitives, 1, SplitMethod::Median, &AtomicBool::new(false))?;
                Bvh8::from_binary(&nodes, &primitives)
            })
            .expect("median splits keep the depth within MAX_BVH_DEPTH");
        let children = bvh.nodes.iter_mut().flat_map(|node| &mut node.children);
        for child in children.filter(|child| **child & LEAF_FLAG != 0) {
            *child = LEAF_FLAG | primitives[leaf_ranges[(*child & !LEAF_FLAG) as usize].start].source_index;
        }
        if entries.len() == 1 {
            bvh.root = LEAF_FLAG;
        }
        Self { bvh, keys: entries.into_iter().map(|(key, _)| key).collect() }
    }

    pub(in crate::geometry) fn contains_instance(&self, instance: &Instance) -> bool {
        self.keys.binary_search(&instance.into()).is_ok()
    }
}

impl bvh::aabb::Bounded<f32, 3> for BuildPrimitive {
    fn aabb(&self) -> bvh::aabb::Aabb<f32, 3> {
        bvh::aabb::Aabb::with_bounds(self.bounds.min.to_array().into(), self.bounds.max.to_array().into())
    }
}

/// Only the crate's incremental updates read the node index, and they are not used.
impl bvh::bounding_hierarchy::BHShape<f32, 3> for BuildPrimitive {
    fn set_bh_node_index(&mut self, _: usize) {}

    fn bh_node_index(&self) -> usize {
        0
    }
}

/// Builds a binary BVH with one primitive per leaf.
fn build_with_bvh_crate(primitives: &mut [BuildPrimitive]) -> Vec<BinaryNode> {
    let convert_bounds = |bounds: bvh::aabb::Aabb<f32, 3>| Aabb32 {
        min: Vec3A::from_slice(bounds.min.coords.as_slice()),
        max: Vec3A::from_slice(bounds.max.coords.as_slice()),
    };
    let nodes = Bvh::build(primitives).nodes.into_iter().map(|node| match node {
        BvhNode::Leaf { shape_index, .. } => BinaryNode {
            bounds: primitives[shape_index].bounds,
            kind: BinaryNodeKind::Leaf(shape_index..shape_index + 1),
        },
        BvhNode::Node { child_l_index, child_l_aabb, child_r_index, child_r_aabb, .. } => BinaryNode {
            bounds: convert_bounds(child_l_aabb).union(convert_bounds(child_r_aabb)),
            kind: BinaryNodeKind::Interior([child_l_index, child_r_index]),
        },
    });
    nodes.collect()
}
