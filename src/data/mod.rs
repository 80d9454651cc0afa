//! Plain data types shared by the Rust API and the C ABI. This module depends on no other.

mod endpoint;
mod explain;
mod fmod;
mod geometry;
#[allow(missing_docs, reason = "the `id` of a handle is opaque")]
mod handle;
mod material;
mod material_name;
mod propagation;
mod reflections;
mod result;
mod vector;
mod world;

pub use endpoint::*;
pub use explain::*;
pub use fmod::*;
pub use geometry::*;
pub use handle::*;
pub use material::*;
pub use material_name::*;
pub use propagation::*;
pub use reflections::*;
pub use result::*;
pub use vector::*;
pub use world::*;

/// Changes only when a host built with an older header can no longer work. Compare it with `sono_abi_version()`.
pub const SONO_ABI_VERSION: u32 = 1;
/// The number of frequency bands: 250 Hz, 1 kHz and 4 kHz.
pub const SONO_BANDS: usize = 3;
/// The centre frequency of each band.
pub(crate) const BAND_HZ: [f32; SONO_BANDS] = [250.0, 1000.0, 4000.0];

/// The value of every def's first field. A def without it did not come from its `sono_x_def()`, and is rejected.
pub(crate) const COOKIE: u32 = 0x534F_4E4F;
