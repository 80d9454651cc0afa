//! Bindings to `embree.cpp`, which is compiled when a benchmark starts.
//!
//! Requires the `embree` feature, and `EMBREE_DIR` set to a directory that contains Embree's `include` and `lib`.

use std::ffi::c_void;
use std::path::PathBuf;
use std::sync::LazyLock;

use glam::{DVec3, Vec3};
use libloading::Library;
use sonotrace::geometry::{Ray, TriangleMesh};

use super::native::Program;

static LIBRARY: LazyLock<Option<Library>> = LazyLock::new(|| {
    cfg!(feature = "embree").then(|| {
        let directory = PathBuf::from(
            std::env::var_os("EMBREE_DIR")
                .expect("EMBREE_DIR must be set to the installation directory of Embree 4"),
        );
        let program = Program::new("benches/support/embree.cpp")
            .arg("-O2")
            .arg("-isystem")
            .arg(directory.join("include"));
        let library = program.link(&directory.join("lib").join(libloading::library_filename("embree4")));
        // SAFETY: the library is compiled from `embree.cpp`, which has no initialisers.
        unsafe { Library::new(library.build_shared_library("embree_baseline")) }
            .expect("cannot load the library compiled from embree.cpp")
    })
});

/// Compiles and loads `embree.cpp` if the feature is enabled. Call it before timing anything.
pub fn load_library() {
    LazyLock::force(&LIBRARY);
}

/// Calls a function of `embree.cpp`.
macro_rules! call_embree {
    ($name:literal($($argument:expr => $type:ty),*) -> $result:ty) => {
        // SAFETY: the signature matches `embree.cpp`, and each pointer is passed with the length of its slice.
        unsafe { LIBRARY.as_ref().unwrap().get::<unsafe extern "C" fn($($type),*) -> $result>($name).unwrap()($($argument),*) }
    };
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmbreeRay {
    origin: Vec3,
    direction: Vec3,
    t_max: f32,
}

impl From<&Ray> for EmbreeRay {
    fn from(ray: &Ray) -> Self {
        Self { origin: ray.origin.as_vec3(), direction: ray.direction.into(), t_max: ray.t_max }
    }
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum Query {
    AnyHit,
    ClosestHit,
    AllHits,
    AnyHitInPackets,
}

pub struct EmbreeScene(*mut c_void);

impl EmbreeScene {
    /// Returns `None` without the `embree` feature.
    pub fn new(TriangleMesh { vertices, indices, .. }: &TriangleMesh) -> Option<Self> {
        LIBRARY.is_some().then(|| {
            Self(call_embree!(b"baseline_create"(
                vertices.as_ptr() => *const Vec3, vertices.len() => usize, indices.as_ptr() => *const [u32; 3], indices.len() => usize
            ) -> *mut c_void))
        })
    }

    /// Returns the hit count. `Query::AnyHitInPackets` requires a multiple of 16 rays.
    pub fn cast_rays(&self, query: Query, rays: &[EmbreeRay]) -> u64 {
        assert!(!matches!(query, Query::AnyHitInPackets) || rays.len().is_multiple_of(16));
        call_embree!(b"baseline_cast_rays"(self.0 => *mut c_void, query => Query, rays.as_ptr() => *const EmbreeRay, rays.len() => usize) -> u64)
    }

    pub fn trace_direct(&self, listener: DVec3, emitters: &[Vec3]) -> u64 {
        call_embree!(b"baseline_trace_direct"(
            self.0 => *mut c_void, &listener.as_vec3() => &Vec3, emitters.as_ptr() => *const Vec3, emitters.len() => usize, 0.5 => f32
        ) -> u64)
    }

    pub fn trace_reflections(
        &self,
        listener: DVec3,
        emitters: &[Vec3],
        ray_count: usize,
        bounce_count: usize,
    ) -> u64 {
        call_embree!(b"baseline_trace_reflections"(
            self.0 => *mut c_void, &listener.as_vec3() => &Vec3, emitters.as_ptr() => *const Vec3, emitters.len() => usize,
            ray_count => usize, bounce_count => usize
        ) -> u64)
    }
}

impl Drop for EmbreeScene {
    fn drop(&mut self) {
        call_embree!(b"baseline_destroy"(self.0 => *mut c_void) -> ());
    }
}
