//! Direct sound: occlusion of the source, and transmission through walls.

mod direct_path;
mod occlusion;
pub mod transmission;

pub use direct_path::{DirectPath, DirectQuery};
