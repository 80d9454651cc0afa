//! A mesh before, during and after the construction of its BVH.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::geometry::{Heightfield, MaterialRef, Shape, TriangleMesh};

#[derive(Clone)]
pub enum MeshSource {
    Triangles(TriangleMesh),
    Heightfield(Heightfield),
}

impl MeshSource {
    /// A heightfield sample takes about an eighth of a triangle's memory and build time.
    pub fn get_cost_in_triangles(&self) -> usize {
        match self {
            Self::Triangles(triangles) => triangles.indices.len(),
            Self::Heightfield(heightfield) => heightfield.heights.len().div_ceil(8),
        }
    }
}

pub struct Mesh {
    pub cost_in_triangles: usize,
    source: Mutex<Option<(MeshSource, Vec<MaterialRef>)>>,
    /// Holds `None` if the build was cancelled.
    shape: OnceLock<Option<Arc<Shape>>>,
    /// A built shape may still be waiting for the rest of its load job.
    is_loaded: AtomicBool,
    /// The world's total, which includes this mesh until it is built or dropped.
    unbuilt_triangle_count: Arc<AtomicU64>,
}

impl Mesh {
    pub fn new(
        source: MeshSource,
        materials: Vec<MaterialRef>,
        unbuilt_triangle_count: Arc<AtomicU64>,
    ) -> Arc<Self> {
        let cost_in_triangles = source.get_cost_in_triangles();
        unbuilt_triangle_count.fetch_add(cost_in_triangles as u64, Relaxed);
        Arc::new(Self {
            cost_in_triangles,
            source: Mutex::new(Some((source, materials))),
            shape: OnceLock::new(),
            is_loaded: AtomicBool::new(false),
            unbuilt_triangle_count,
        })
    }

    pub fn get_shape(&self) -> Option<&Arc<Shape>> {
        self.shape.get()?.as_ref()
    }

    /// Returns whether instances of the mesh take effect in the next update.
    pub fn is_loaded(&self) -> bool {
        self.is_loaded.load(Relaxed)
    }

    pub(super) fn mark_loaded(&self) {
        self.is_loaded.store(true, Relaxed);
    }

    /// Returns `None` once the build has started.
    pub fn clone_source(&self) -> Option<(MeshSource, Vec<MaterialRef>)> {
        self.source.lock().clone()
    }

    pub(super) fn has_started_build(&self) -> bool {
        self.source.try_lock().is_none_or(|source| source.is_none())
    }

    /// Waits for another thread that has already started the build, so the shape exists afterwards in either case.
    pub fn build_shape(&self, cancellation: &AtomicBool) {
        self.shape.get_or_init(|| {
            let (source, materials) = self.source.lock().take()?;
            let shape = match source {
                MeshSource::Triangles(triangles) => {
                    Shape::from_triangles(&triangles, materials, cancellation)?
                }
                MeshSource::Heightfield(heightfield) => Shape::from_heightfield(heightfield, materials),
            };
            self.unbuilt_triangle_count.fetch_sub(self.cost_in_triangles as u64, Relaxed);
            Some(Arc::new(shape))
        });
    }
}

impl Drop for Mesh {
    fn drop(&mut self) {
        if self.get_shape().is_none() {
            self.unbuilt_triangle_count.fetch_sub(self.cost_in_triangles as u64, Relaxed);
        }
    }
}
