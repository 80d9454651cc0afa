//! A world's meshes and heightfields, and the meshes that its primitives share.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use glam::DMat3;
use rustc_hash::FxHashMap;

use super::arena::Arena;
use crate::data::{HandleKind, SONO_MAX_GEOMETRIES};
use crate::geometry::{MaterialRef, primitives};
use crate::simulation::{Mesh, MeshSource};

#[derive(Clone)]
pub struct MeshRef {
    pub mesh: Arc<Mesh>,
    /// Maps mesh coordinates to the local coordinates of an instance.
    pub basis: DMat3,
    pub flip_winding: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Primitive {
    Cube,
    /// The half length is an `f32`, in radii. Zero is a sphere.
    Capsule {
        half_length_bits: u32,
    },
}

pub struct MeshTable {
    pub live: Arena<MeshRef>,
    /// The total over all meshes except those of primitives.
    pub triangle_count: u64,
    unbuilt_triangle_count: Arc<AtomicU64>,
    primitives: FxHashMap<Primitive, Weak<Mesh>>,
}

impl MeshTable {
    pub fn new(world_slot: usize) -> Self {
        Self {
            live: Arena::new(HandleKind::Mesh, world_slot, SONO_MAX_GEOMETRIES),
            triangle_count: 0,
            unbuilt_triangle_count: Arc::default(),
            primitives: FxHashMap::default(),
        }
    }

    pub fn unbuilt_triangle_count(&self) -> u64 {
        self.unbuilt_triangle_count.load(Relaxed)
    }

    /// Creates a mesh without a handle. Its BVH is built when it, or an instance of it, is committed.
    pub fn create_mesh(&self, source: MeshSource, palette: Vec<MaterialRef>) -> Arc<Mesh> {
        Mesh::new(source, palette, self.unbuilt_triangle_count.clone())
    }

    pub fn get_or_create_primitive(&mut self, primitive: Primitive) -> Arc<Mesh> {
        if let Some(mesh) = self.primitives.get(&primitive).and_then(Weak::upgrade) {
            return mesh;
        }
        let triangles = match primitive {
            Primitive::Cube => primitives::make_cube(),
            Primitive::Capsule { half_length_bits } => {
                primitives::make_capsule(f32::from_bits(half_length_bits))
            }
        };
        let mesh = self.create_mesh(MeshSource::Triangles(triangles), Vec::new());
        if self.primitives.len() == self.primitives.capacity() {
            self.primitives.retain(|_, mesh| mesh.strong_count() > 0);
        }
        self.primitives.insert(primitive, Arc::downgrade(&mesh));
        mesh
    }
}
