//! Sound propagation algorithms and their caches. The caller decides when they run.

pub mod air_absorption;
pub mod contribution;
pub mod depenetration;
pub mod diffraction;
pub mod direct;
pub mod pathing;
pub mod point_cloud;
pub mod reflections;
pub mod reverb;
mod source_model;
pub mod volume_curve;
