//! Mesh, heightfield and geometry instance defs, and transforms.

use std::ffi::c_void;
use std::ptr::null;

use super::{COOKIE, SonoMaterial, SonoMesh, SonoVector3D, SonoVector3F};

/// Describes a triangle mesh. Initialise it with `sono_mesh_def()`. The arrays are copied. The mesh need not be welded
/// or watertight, and degenerate triangles are ignored.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SonoMeshDef {
    /// Set by `sono_mesh_def()`. Do not change it.
    pub cookie: u32,
    /// The number of vertices.
    pub vertex_count: u32,
    /// The vertices. Each starts with its position, as three floats.
    pub vertices: *const c_void,
    /// Three vertex indices for each triangle.
    pub indices: *const c_void,
    /// For each triangle, an index into `materials`. If null, every triangle uses index 0.
    pub triangle_materials: *const u16,
    /// The material table. May be null. A null handle in it selects the generic material.
    pub materials: *const SonoMaterial,
    /// The number of elements in `indices`.
    pub index_count: u32,
    /// The number of elements in `materials`.
    pub material_count: u32,
    /// The distance between consecutive vertices, in bytes. Default 12.
    pub vertex_stride: u32,
    /// The size of an index, in bytes: 2 or 4. Default 4.
    pub index_size: u32,
    /// Reverses the outward normal, which is (b − a) × (c − a) by default.
    pub flip_winding: bool,
    /// Unused.
    pub padding: [u8; 3],
    /// Reserved. Leave it zero.
    pub reserved: [u32; 9],
}

impl Default for SonoMeshDef {
    fn default() -> Self {
        Self {
            cookie: COOKIE,
            vertex_count: 0,
            vertices: null(),
            indices: null(),
            triangle_materials: null(),
            materials: null(),
            index_count: 0,
            material_count: 0,
            vertex_stride: 12,
            index_size: 4,
            flip_winding: false,
            padding: [0; 3],
            reserved: [0; 9],
        }
    }
}

/// In `SonoHeightfieldDef.cells`, marks a cell that has no surface.
pub const SONO_HOLE: u8 = 255;

/// Describes a heightfield. Initialise it with `sono_heightfield_def()`. The arrays are copied. The first sample is
/// above the origin, the column index increases along X, and the row index along the other horizontal axis. Each cell
/// is split along the diagonal from its first corner to its last.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SonoHeightfieldDef {
    /// Set by `sono_heightfield_def()`. Do not change it.
    pub cookie: u32,
    /// The number of elements in `materials`.
    pub material_count: u32,
    /// `columns` × `rows` heights along the world's up axis, in row-major order.
    pub heights: *const f32,
    /// For each of the (`columns` − 1) × (`rows` − 1) cells, an index into `materials` or `SONO_HOLE`. May be null.
    pub cells: *const u8,
    /// The material table. May be null.
    pub materials: *const SonoMaterial,
    /// The number of samples in a row. At least 2.
    pub columns: u32,
    /// The number of samples in a column. At least 2.
    pub rows: u32,
    /// The distance between columns, in the world's units. Default 1.
    pub column_spacing: f32,
    /// The distance between rows, in the world's units. Default 1.
    pub row_spacing: f32,
    /// A multiplier for `heights`. Default 1.
    pub height_scale: f32,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 9],
}

impl Default for SonoHeightfieldDef {
    fn default() -> Self {
        Self {
            cookie: COOKIE,
            material_count: 0,
            heights: null(),
            cells: null(),
            materials: null(),
            columns: 0,
            rows: 0,
            column_spacing: 1.0,
            row_spacing: 1.0,
            height_scale: 1.0,
            reserved: [0; 9],
        }
    }
}

/// A rotation. It need not be normalised.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SonoQuaternion {
    /// The X component.
    pub x: f32,
    /// The Y component.
    pub y: f32,
    /// The Z component.
    pub z: f32,
    /// The scalar part.
    pub w: f32,
}

/// Applies scale, then rotation, then translation. A negative scale mirrors, and a zero scale flattens.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SonoTransform {
    /// The translation, in the world's units.
    pub position: SonoVector3D,
    /// The rotation about the origin.
    pub rotation: SonoQuaternion,
    /// The scale along each local axis.
    pub scale: SonoVector3F,
    /// Reserved. Leave it zero.
    pub reserved: u32,
}

impl Default for SonoTransform {
    fn default() -> Self {
        Self {
            position: SonoVector3D::default(),
            rotation: SonoQuaternion { x: 0.0, y: 0.0, z: 0.0, w: 1.0 },
            scale: SonoVector3F { x: 1.0, y: 1.0, z: 1.0 },
            reserved: 0,
        }
    }
}

/// An affine transform, which may include shear, as four columns.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SonoMatrix {
    /// The transformed X axis.
    pub x_axis: SonoVector3D,
    /// The transformed Y axis.
    pub y_axis: SonoVector3D,
    /// The transformed Z axis.
    pub z_axis: SonoVector3D,
    /// The translation.
    pub position: SonoVector3D,
}

/// One of `SONO_SHAPE_`. Primitives are centred on their origin.
pub type SonoShape = u32;
/// Uses `mesh`.
pub const SONO_SHAPE_MESH: SonoShape = 0;
/// Uses `size`.
pub const SONO_SHAPE_BOX: SonoShape = 1;
/// Uses `radius`.
pub const SONO_SHAPE_SPHERE: SonoShape = 2;
/// Uses `radius` and `height`. Its axis is the world's up axis.
pub const SONO_SHAPE_CAPSULE: SonoShape = 3;

/// Describes a geometry instance. Initialise it with `sono_geometry_def()`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SonoGeometryDef {
    /// Set by `sono_geometry_def()`. Do not change it.
    pub cookie: u32,
    /// Default `SONO_SHAPE_MESH`.
    pub shape: SonoShape,
    /// The mesh or heightfield, for `SONO_SHAPE_MESH`.
    pub mesh: SonoMesh,
    /// Overrides the mesh's materials. If neither is set, the generic material is used.
    pub material: SonoMaterial,
    /// The local-to-world transform. Default identity.
    pub transform: SonoTransform,
    /// Emitters and listeners with the same owner ignore this instance. Default 0: no owner.
    pub owner: u64,
    /// A host-defined value that identifies this instance in explanations.
    pub user_id: u64,
    /// The full edge lengths of a box. Default 1.
    pub size: SonoVector3F,
    /// The radius of a sphere or a capsule. Default 0.5.
    pub radius: f32,
    /// The total length of a capsule, including its caps. Default 2.
    pub height: f32,
    /// The instance affects a pair only if this shares a bit with both endpoints' `layer_mask`. Default 1.
    pub layers: u32,
    /// A disabled instance is ignored. Default true.
    pub enabled: bool,
    /// Treats every face as a thin surface with its material's nominal thickness, regardless of winding.
    pub sheets: bool,
    /// Marks debris. If it is under 1 m across, it affects only direct sound, and not diffraction or reflections.
    pub loose: bool,
    /// Unused.
    pub padding: u8,
    /// Reserved. Leave it zero.
    pub reserved: [u32; 9],
}

impl Default for SonoGeometryDef {
    fn default() -> Self {
        Self {
            cookie: COOKIE,
            shape: SONO_SHAPE_MESH,
            mesh: SonoMesh::default(),
            material: SonoMaterial::default(),
            transform: SonoTransform::default(),
            owner: 0,
            user_id: 0,
            size: SonoVector3F { x: 1.0, y: 1.0, z: 1.0 },
            radius: 0.5,
            height: 2.0,
            layers: 1,
            enabled: true,
            sheets: false,
            loose: false,
            padding: 0,
            reserved: [0; 9],
        }
    }
}
