//! The stages, each of which implements [`super::stage::Stage`].

pub mod direct;
pub mod path_refinement;
pub mod path_search;
pub mod ray_paths;
pub mod reflected_energy;
pub mod reverb;
pub mod visualisation;
