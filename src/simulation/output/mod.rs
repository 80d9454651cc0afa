//! The only module that combines the stages' results. It then smooths them and writes the snapshot.

mod environment;
mod mix;
mod pair;

pub use environment::EnvironmentOutput;
pub use mix::{PairValues, mix_pair};
pub use pair::{PairOutput, compute_gain};
