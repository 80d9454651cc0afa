//! The record types and their serialisation. Field order is part of the file format: only append to a list, and then
//! increment `VERSION`. Positions are in metres, with x right, y up and z forward.

use std::io::{self, Read, Write};

use borsh::{BorshDeserialize, BorshSerialize};

use super::table::Table;
use crate::data::*;

/// Serialises a struct as its field count, then its fields. Fields that an older file lacks keep their defaults.
/// Every field must be listed, before or after `skip`, so omitting a new one is a compile error.
macro_rules! impl_borsh {
    ($type:ident = $default:expr; $($field:ident)* $(; skip $($skipped:ident)*)?) => {
        impl BorshSerialize for $type {
            fn serialize<W: Write>(&self, output: &mut W) -> io::Result<()> {
                let Self { $($field,)* $($($skipped: _,)*)? } = self;
                ([$(stringify!($field)),*].len() as u8).serialize(output)?;
                $($field.serialize(output)?;)*
                Ok(())
            }
        }

        impl BorshDeserialize for $type {
            fn deserialize_reader<R: Read>(input: &mut R) -> io::Result<Self> {
                let mut value = $default;
                let field_count = u8::deserialize_reader(input)?;
                let mut fields = 0..field_count;
                $(if fields.next().is_some() {
                    value.$field = BorshDeserialize::deserialize_reader(input)?;
                })*
                if fields.is_empty() {
                    Ok(value)
                } else {
                    let (name, max_count) = (stringify!($type), fields.start);
                    Err(io::Error::other(format!("{name} has {field_count} fields, expected at most {max_count}")))
                }
            }
        }
    };
}

impl_borsh!(SonoVector3D = Self::default(); x y z);
impl_borsh!(SonoSpace = Self::preset(SONO_SPACE_UNITY); units_per_metre up right_handed; skip reserved);
impl_borsh!(SonoTrailSettings = Self::default();
    spacing reverb_group_count permeation_includes_bounce_loss has_bounds bounds_min bounds_max;
    skip padding reserved);
impl_borsh!(SonoWorldDef = Self::default();
    space threads budget_ms smoothing_seconds air_absorption loss_scale permeation_range_db teleport_distance
    path_range smallest_opening trails;
    skip cookie thread_affinity thread_priority padding reserved);
impl_borsh!(SonoMaterialDef = Self::default(); absorption loss_db scattering thickness; skip cookie reserved);
impl_borsh!(SonoEmitterSettings = Self::default();
    layer_mask owner occlusion_quality occlusion_spread update_interval movement_tolerance max_distance loudness
    max_path_length_multiplier max_diffraction_degrees distance_weight dynamic_occlusion_state calculate_obstruction;
    skip cookie padding reserved);
impl_borsh!(SonoRays = Self::EMITTER;
    occlusion_ray_count occlusion_bounce_count permeation_ray_count permeation_bounce_count reverb_ray_count
    reverb_bounce_count visualisation_ray_count visualisation_bounce_count visualisation_refresh_ms
    ambience_permeation is_destination visualise_inaudible;
    skip padding reserved);

/// Defines `Record` and one struct per variant. A record is serialised as its tag, then its struct.
macro_rules! define_records {
    ($($(#[$doc:meta])* $tag:literal => $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty,)*
    })*) => {
        /// One entry of a capture file.
        #[derive(Clone, Debug)]
        pub enum Record {
            $($(#[$doc])* $name($name),)*
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Debug, Default)]
            pub struct $name {
                $($(#[$field_doc])* pub $field: $type,)*
            }

            impl_borsh!($name = Self::default(); $($field)*);

            impl From<$name> for Record {
                fn from(record: $name) -> Self {
                    Self::$name(record)
                }
            }
        )*

        impl BorshSerialize for Record {
            fn serialize<W: Write>(&self, output: &mut W) -> io::Result<()> {
                match self {
                    $(Self::$name(record) => ($tag as u8, record).serialize(output),)*
                }
            }
        }

        impl BorshDeserialize for Record {
            fn deserialize_reader<R: Read>(input: &mut R) -> io::Result<Self> {
                match u8::deserialize_reader(input)? {
                    $($tag => $name::deserialize_reader(input).map(Self::$name),)*
                    tag => Err(io::Error::other(format!("record kind {tag} is unknown"))),
                }
            }
        }
    };
}

define_records! {
    /// Sets the world's settings. It is the first record of every file.
    1 => Settings {
        /// The thread affinity and priority are not stored.
        def: SonoWorldDef,
    }
    /// Creates or changes a material.
    2 => Material {
        /// The material's ID. 0 is the generic material.
        material: u32,
        /// The material's properties.
        def: SonoMaterialDef,
    }
    /// A chunk of the next [`Mesh`].
    3 => Triangles {
        /// Positions in mesh coordinates.
        vertices: Vec<[f32; 3]>,
        /// Indices into this record's `vertices`.
        indices: Vec<[u16; 3]>,
        /// One index into the mesh's palette per triangle, or empty.
        materials: Vec<u16>,
    }
    /// Creates a mesh from the preceding [`Triangles`] records.
    4 => Mesh {
        /// The mesh's ID.
        mesh: u32,
        /// Material IDs.
        palette: Vec<u32>,
    }
    /// A chunk of the next [`Heightfield`].
    5 => Samples {
        /// Heights in row-major order.
        heights: Vec<f32>,
        /// One index into the palette, or `SONO_HOLE`, per cell. It can be empty.
        cells: Vec<u8>,
    }
    /// Creates a heightfield from the preceding [`Samples`] records.
    6 => Heightfield {
        /// The heightfield's mesh ID.
        mesh: u32,
        /// Material IDs.
        palette: Vec<u32>,
        /// The number of samples per row.
        columns: u32,
        /// The number of rows.
        rows: u32,
        /// The distance between columns, then between rows.
        spacing: [f32; 2],
    }
    /// Frees a mesh. No later record references it.
    7 => MeshGone {
        /// The mesh's ID.
        mesh: u32,
    }
    /// Creates or changes a geometry instance, replacing any other in its slot.
    8 => Piece {
        /// The instance's slot in the scene.
        slot: u32,
        /// Increases in order of creation.
        serial: u64,
        /// The ID of the instance's mesh.
        mesh: u32,
        /// The columns of the affine transform: three axes, then the translation.
        transform: [[f64; 3]; 4],
        /// The ID of a material that overrides the mesh's palette.
        material: Option<u32>,
        /// [`SonoGeometryDef::user_id`].
        user_id: u64,
        /// [`SonoGeometryDef::layers`].
        layers: u32,
        /// [`SonoGeometryDef::owner`].
        owner: u64,
        /// True if the instance is dynamic.
        has_moved: bool,
        /// [`SonoGeometryDef::loose`].
        loose: bool,
        /// [`SonoGeometryDef::sheets`].
        sheets: bool,
        /// [`SonoMeshDef::flip_winding`].
        inside_out: bool,
    }
    /// Removes a geometry instance that was destroyed or disabled.
    9 => PieceGone {
        /// The instance's slot in the scene.
        slot: u32,
    }
    /// Creates an endpoint. Its [`Place`] and [`Setup`] records follow.
    10 => Source {
        /// The endpoint's ID, from 1.
        source: u32,
        /// True for a listener, false for an emitter.
        is_listener: bool,
        /// The endpoint's handle in the recorded world.
        handle: u64,
    }
    /// Sets the pose of an endpoint.
    11 => Place {
        /// The endpoint's ID.
        source: u32,
        /// The endpoint's position.
        position: [f64; 3],
        /// The origin of a listener's apparent positions.
        camera: Option<[f64; 3]>,
        /// The number of teleports so far.
        teleports: u32,
    }
    /// Sets the configuration of an endpoint.
    12 => Setup {
        /// The endpoint's ID.
        source: u32,
        /// A listener uses only `layer_mask` and `owner`.
        settings: SonoEmitterSettings,
        /// `None` selects the default for a listener or for an emitter.
        rays: Option<SonoRays>,
        /// The IDs of the targets of its rays. `None` selects all.
        destinations: Option<Vec<u32>>,
        /// True for the listener whose reverb is group 0.
        leads_reverb: bool,
        /// The maximum distance of its FMOD events, in metres. 0 is unlimited.
        event_max_distance: f32,
        /// True if its FMOD events are stopped.
        event_stopped: bool,
        /// True if its FMOD events are virtual.
        event_virtual: bool,
        /// True if its FMOD events play at the apparent position.
        event_at_apparent_position: bool,
    }
    /// Destroys an endpoint.
    13 => SourceGone {
        /// The endpoint's ID.
        source: u32,
    }
    /// Sets a volume formula.
    14 => Formula {
        /// True for the ambience formula, false for the voice formula.
        is_ambience: bool,
        /// The curves are empty unless this is `SONO_FORMULA_CURVES`.
        kind: SonoFormulaKind,
        /// Pairs of reflected energy and volume.
        occlusion_curve: Vec<[f32; 2]>,
        /// Pairs of transmitted energy and volume.
        permeation_curve: Vec<[f32; 2]>,
    }
    /// Ends a frame. The first frame is the world's state at the start of the capture.
    15 => Commit {
        /// The frame's duration in seconds.
        dt: f32,
        /// True if the host settled the world.
        settle: bool,
    }
    /// Changes columns of one row of results. A new row starts as all zeroes.
    16 => Row {
        /// The row's table.
        table: Table,
        /// The endpoint's ID. In a table of pairs, it is the emitter's.
        source: u32,
        /// The listener's ID in a table of pairs, and otherwise 0.
        listener: u32,
        /// Pairs of a column index and the bits of its new `f32` value.
        changes: Vec<(u8, u32)>,
    }
    /// The rows now equal the results that the host could read after the latest [`Commit`].
    17 => Published {
        /// True if the results are settled.
        settled: bool,
    }
    /// The last record of a complete file.
    18 => End {
        /// The number of [`Commit`] records.
        frames: u64,
    }
}
