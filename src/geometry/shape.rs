//! A mesh or heightfield with its bottom-level BVH, shared by any number of instances.
//!
//! Source coordinates are those of the input. Local coordinates are source coordinates minus [`Shape::centre`].
//! BVH coordinates are local coordinates under an optional rotation.

use std::sync::atomic::AtomicBool;

use glam::{DVec3, Mat3A, Vec3, Vec3A};

use super::bvh::binary::BuildPrimitive;
use super::bvh::bvh8::Bvh8;
use super::bvh::orientation::find_bvh_rotation;
use super::bvh::sah_builder::{SplitMethod, build_binary_bvh};
use super::heightfield::Heightfield;
use super::material::MaterialRef;
use super::math::aabb::{Aabb, Aabb32};
use super::triangle_packet::{TRIANGLES_PER_PACKET, TrianglePacket};

/// An indexed triangle list. Vertices must be finite and indices in range.
#[derive(Clone, Default)]
pub struct TriangleMesh {
    pub vertices: Vec<Vec3>,
    pub indices: Vec<[u32; 3]>,
    /// A palette index per triangle, or empty.
    pub materials: Vec<u16>,
}

enum LeafStorage {
    Mesh { packets: Vec<TrianglePacket>, materials: Vec<[u16; TRIANGLES_PER_PACKET]> },
    Heightfield(Heightfield),
}

pub struct Shape {
    pub(super) bvh: Bvh8,
    bvh_rotation: Option<Mat3A>,
    leaves: LeafStorage,
    palette: Vec<MaterialRef>,
    /// The triangle index of each non-degenerate source triangle, in source order.
    source_order: Vec<u32>,
    centre: DVec3,
    bounds: Aabb,
    triangle_count: usize,
}

impl Shape {
    /// Builds a shape from the triangles of `mesh` that have a non-zero area. Returns `None` if `cancelled` is set
    /// during the build.
    pub fn from_triangles(
        mesh: &TriangleMesh,
        palette: Vec<MaterialRef>,
        cancelled: &AtomicBool,
    ) -> Option<Self> {
        let get_source_vertices =
            |index: usize| mesh.indices[index].map(|vertex| mesh.vertices[vertex as usize]);
        let has_area = |&index: &usize| {
            let [a, b, c] = get_source_vertices(index).map(|vertex| vertex.as_dvec3());
            (b - a).cross(c - a) != DVec3::ZERO
        };
        let mut primitives = Vec::with_capacity(mesh.indices.len());
        primitives.extend((0..mesh.indices.len()).filter(has_area).map(|index| {
            let vertices @ [a, b, c] = get_source_vertices(index);
            BuildPrimitive {
                bounds: vertices
                    .into_iter()
                    .fold(Aabb32::EMPTY, |bounds, vertex| bounds.union_point(vertex.into())),
                source_index: index as u32,
                surface_area: (b - a).cross(c - a).length() / 2.0,
            }
        }));
        let source_bounds =
            primitives.iter().fold(Aabb32::EMPTY, |bounds, primitive| bounds.union(primitive.bounds));
        let centre = find_exact_centre(source_bounds);
        let to_local_bounds = |bounds: Aabb32| Aabb32 { min: bounds.min - centre, max: bounds.max - centre };
        let get_local_vertices = |primitive: &BuildPrimitive| {
            get_source_vertices(primitive.source_index as usize).map(|vertex| vertex - Vec3::from(centre))
        };

        let bvh_rotation =
            find_bvh_rotation(primitives.iter().map(|primitive| primitive.surface_area), |index| {
                get_local_vertices(&primitives[index]).map(|vertex| vertex.as_dvec3())
            });
        let rotation_f64 = bvh_rotation.map(|rotation| rotation.as_dmat3());
        for primitive in &mut primitives {
            primitive.bounds = match rotation_f64 {
                Some(rotation) => Aabb32::from(&Aabb::from_points(
                    get_local_vertices(primitive).map(|vertex| rotation * vertex.as_dvec3()),
                )),
                None => to_local_bounds(primitive.bounds),
            };
        }

        let mut build_bvh = |method| {
            let nodes = build_binary_bvh(&mut primitives, TRIANGLES_PER_PACKET, method, cancelled)?;
            Bvh8::from_binary(&nodes, &primitives)
        };
        let (bvh, leaf_ranges) = build_bvh(SplitMethod::Sah).or_else(|| build_bvh(SplitMethod::Median))?;

        let mut packets = vec![TrianglePacket::EMPTY; leaf_ranges.len()];
        let mut materials =
            vec![[0; TRIANGLES_PER_PACKET]; if mesh.materials.is_empty() { 0 } else { leaf_ranges.len() }];
        let mut source_order = vec![u32::MAX; mesh.indices.len()];
        for (leaf_index, range) in leaf_ranges.into_iter().enumerate() {
            for (lane, primitive) in primitives[range].iter().enumerate() {
                let source_index = primitive.source_index as usize;
                packets[leaf_index].set_triangle(lane, get_local_vertices(primitive));
                source_order[source_index] = (leaf_index * TRIANGLES_PER_PACKET + lane) as u32;
                if let Some(&material) = mesh.materials.get(source_index) {
                    materials[leaf_index][lane] = material;
                }
            }
        }
        source_order.retain(|&index| index != u32::MAX);
        Some(Self {
            bvh,
            bvh_rotation,
            leaves: LeafStorage::Mesh { packets, materials },
            palette,
            source_order,
            centre: centre.as_dvec3(),
            bounds: to_local_bounds(source_bounds).into(),
            triangle_count: primitives.len(),
        })
    }

    pub fn from_heightfield(heightfield: Heightfield, palette: Vec<MaterialRef>) -> Self {
        let (bvh, bounds) = heightfield.build_bvh();
        Self {
            bvh,
            bvh_rotation: None,
            palette,
            source_order: Vec::new(),
            centre: heightfield.centre(),
            bounds: bounds.into(),
            triangle_count: heightfield.triangle_count(),
            leaves: LeafStorage::Heightfield(heightfield),
        }
    }

    /// Returns a mesh's exact source vertices and palette indices, from which an identical shape can be built.
    pub fn iter_source_triangles(&self) -> impl Iterator<Item = ([Vec3; 3], u16)> {
        let materials = match &self.leaves {
            LeafStorage::Mesh { materials, .. } => materials.as_flattened(),
            LeafStorage::Heightfield(_) => &[],
        };
        self.source_order.iter().map(move |&index| {
            let vertices = self.get_triangle(index).map(|vertex| vertex + self.centre.as_vec3());
            (vertices, materials.get(index as usize).copied().unwrap_or(0))
        })
    }

    #[inline(always)]
    pub fn as_heightfield(&self) -> Option<&Heightfield> {
        if let LeafStorage::Heightfield(heightfield) = &self.leaves { Some(heightfield) } else { None }
    }

    pub fn palette(&self) -> &[MaterialRef] {
        &self.palette
    }

    /// Returns the local origin in source coordinates.
    pub fn centre(&self) -> DVec3 {
        self.centre
    }

    /// Returns the bounds in local coordinates.
    pub fn bounds(&self) -> &Aabb {
        &self.bounds
    }

    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    #[cfg(feature = "test-support")]
    pub fn memory_bytes(&self) -> usize {
        let leaf_bytes = match &self.leaves {
            LeafStorage::Mesh { packets, materials } => {
                size_of_val(&packets[..]) + size_of_val(&materials[..])
            }
            LeafStorage::Heightfield(heightfield) => {
                size_of_val(&heightfield.heights[..]) + heightfield.cell_materials.len()
            }
        };
        self.bvh.nodes.capacity() * size_of::<super::bvh::bvh8::Bvh8Node>()
            + size_of_val(&self.source_order[..])
            + leaf_bytes
    }

    /// Returns the rotation from local to BVH coordinates, or `None` for the identity.
    #[inline(always)]
    pub(super) fn bvh_rotation(&self) -> Option<&Mat3A> {
        self.bvh_rotation.as_ref()
    }

    #[inline(always)]
    pub(super) fn rotate_to_bvh(&self, local: Vec3A) -> Vec3A {
        match &self.bvh_rotation {
            Some(rotation) => *rotation * local,
            None => local,
        }
    }

    /// Returns a packet, which is empty if `packet_index` is out of range. A heightfield generates it in `scratch`.
    #[inline(always)]
    pub(super) fn get_packet<'a>(
        &'a self,
        packet_index: u32,
        scratch: &'a mut Option<TrianglePacket>,
    ) -> &'a TrianglePacket {
        match &self.leaves {
            LeafStorage::Mesh { packets, .. } => {
                packets.get(packet_index as usize).unwrap_or(&TrianglePacket::EMPTY)
            }
            LeafStorage::Heightfield(heightfield) => heightfield.generate_packet(packet_index, scratch),
        }
    }

    /// Returns the vertices in local coordinates, or NaN if `index` is not a triangle.
    pub fn get_triangle(&self, index: u32) -> [Vec3; 3] {
        self.get_packet(index / TRIANGLES_PER_PACKET as u32, &mut None)
            .get_triangle(index as usize % TRIANGLES_PER_PACKET)
    }

    #[inline]
    pub(super) fn get_material(&self, triangle_index: u32) -> Option<&MaterialRef> {
        if self.palette.is_empty() {
            return None;
        }
        self.palette.get(match &self.leaves {
            LeafStorage::Mesh { materials, .. } => {
                materials.as_flattened().get(triangle_index as usize).map_or(0, |&index| index.into())
            }
            LeafStorage::Heightfield(heightfield) => heightfield.get_triangle_material(triangle_index).into(),
        })
    }
}

/// Returns a point near the centre of `bounds` that can be subtracted from every vertex without rounding, so that a
/// mesh modelled far from its origin loses no precision.
fn find_exact_centre(bounds: Aabb32) -> Vec3A {
    // Sterbenz lemma: the difference of two floats within a factor of two of each other is exact.
    let centre = (bounds.min + bounds.max) * 0.5;
    let min_magnitude = bounds.min.abs().min(bounds.max.abs());
    let is_exact = (bounds.min * bounds.max).cmpgt(Vec3A::ZERO) & centre.abs().cmple(min_magnitude * 2.0);
    Vec3A::select(is_exact, centre, Vec3A::ZERO)
}
