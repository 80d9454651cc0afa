//! The FMOD side, through the C ABI: against the stand-in and, where the user has it, real FMOD.

#[path = "../support/native.rs"]
mod native;
#[path = "../support/test_world.rs"]
mod test_world;

mod apparent;
mod binding;
mod capture;
mod discovery;
mod game;
mod globals;
mod hosts;
mod lifetime;
mod listeners;
mod mapping;
mod panic;
mod restart;
mod writes;
