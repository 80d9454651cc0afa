//! Explanations and captures, through the C ABI.

#[path = "../support/test_world.rs"]
mod test_world;

mod capture;
mod explain;
mod format;
