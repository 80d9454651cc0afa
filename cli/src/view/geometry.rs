//! The meshes, instances and endpoints of a scene or a capture, in the host's axes and units.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{DAffine3, DVec3, Vec3};
use sonotrace::data::*;

pub struct Mesh {
    /// Unique within the scene or capture.
    pub id: u32,
    pub shape: Shape,
    pub has_only_door_materials: bool,
}

pub enum Shape {
    Triangles(Triangles),
    Heightfield(Heightfield),
}

#[derive(Clone, Default)]
pub struct Triangles {
    pub vertices: Vec<Vec3>,
    pub indices: Vec<[u32; 3]>,
}

/// Columns advance along X, heights along Y and rows along Z, whatever the host's up axis.
pub struct Heightfield {
    pub column_count: u32,
    pub row_count: u32,
    /// The distance between columns, then between rows.
    pub spacing: [f32; 2],
    pub heights: Vec<f32>,
    /// `SONO_HOLE` or 0 for each cell. It can be empty.
    pub cells: Vec<u8>,
}

#[derive(Clone)]
pub struct Instance {
    pub mesh: Rc<Mesh>,
    pub transform: DAffine3,
    /// Only `user_id`, `layers`, `owner`, `sheets` and `loose` are used.
    pub def: SonoGeometryDef,
    pub flip_winding: bool,
    /// True for anything that can open and close a path: a door, a hatch or another dynamic object.
    pub is_door: bool,
}

/// The new instance in each changed slot, or `None` for a removed one.
pub type InstanceChanges = BTreeMap<u32, Option<Instance>>;

#[derive(Clone, Copy)]
pub struct Endpoint<Handle> {
    /// Unique among listeners and emitters.
    pub id: u32,
    pub handle: Handle,
    pub position: DVec3,
    /// A listener uses only `layer_mask` and `owner`.
    pub settings: SonoEmitterSettings,
    /// True for an emitter whose sound is not playing.
    pub is_stopped: bool,
}

pub struct EndpointList {
    pub listeners: Vec<Endpoint<SonoListener>>,
    pub emitters: Vec<Endpoint<SonoEmitter>>,
}

/// Returns true if `def` is the door preset, at any thickness and loss.
pub fn is_door_material(def: &SonoMaterialDef) -> bool {
    let preset = SonoMaterialDef::preset(SONO_PRESET_DOOR);
    def.absorption == preset.absorption && def.scattering == preset.scattering
}
