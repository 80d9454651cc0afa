//! The simulation thread. All decisions about when work runs are made here.
//!
//! An update applies a batch of changes to a [`space::SimulationSpace`] and records them in its
//! [`change_log::ChangeLog`]. Each [`stage::Stage`] of the [`pipeline::Pipeline`] then marks its caches dirty and
//! offers tasks to the [`scheduler`]. Last, [`output`] combines the stages' results and publishes a [`Snapshot`].

mod batch;
mod builder;
mod change_log;
mod channel;
mod context;
mod endpoint;
mod endpoint_table;
mod fmod_sink;
mod handle;
mod mesh;
mod output;
mod pair_table;
mod pipeline;
#[allow(unsafe_code)]
mod point_buffer;
mod published_scene;
mod reference_frame;
mod scene_loader;
mod scheduler;
mod simulator;
mod smoothing;
mod snapshot;
mod space;
mod stage;
mod stages;
mod threads;
mod tuning;
mod volume_curves;

pub use batch::{ChangeBatch, InstanceDesc};
pub use channel::SharedState;
pub use endpoint::{
    EndpointConfig, EndpointPair, EndpointPose, EndpointState, EventState, ReflectionConfig, Role,
};
pub use handle::SimulationHandle;
pub use mesh::{Mesh, MeshSource};
pub use point_buffer::HostBuffer;
pub use published_scene::{PublishedScene, make_neutral_result};
pub use reference_frame::ReferenceFrame;
pub use scheduler::{Clock, SystemClock};
pub use snapshot::{EnvironmentResults, Snapshot};
pub use tuning::loader::{MAX_INLINE_INSTANCES, MAX_INLINE_TRIANGLES};
pub use volume_curves::CurveKind;
