//! Mesh and heightfield functions. They copy the host's arrays without holding the world's lock, so a large mesh does
//! not block other threads' calls.

use bytemuck::pod_read_unaligned;

use super::boundary::catch_errors;
use super::pointers::host_pointer;
use super::registry::{call_with_output, call_with_world, with_world};
use crate::data::*;
use crate::error::{Error, Result};
use crate::simulation::MeshSource;
use crate::world::check;
use crate::world::mesh_input::{HeightfieldDef, check_mesh_counts, copy_triangles};

const POSITION_BYTES: usize = size_of::<[f32; 3]>();

/// Validates every field that determines the size of an array.
fn check_mesh_layout(def: &SonoMeshDef) -> Result {
    check::cookie("def", def.cookie, "sono_mesh_def()")?;
    check::range("def.vertex_stride", def.vertex_stride, POSITION_BYTES as u32..=4096)?;
    if def.index_size != 2 && def.index_size != 4 {
        return Err(Error::invalid_argument(format_args!(
            "def.index_size is {}, and must be 2 or 4",
            def.index_size
        )));
    }
    check_mesh_counts(def.vertex_count as usize, def.index_count as usize, def.material_count as usize)
}

/// Decodes strided vertices and 16-bit or 32-bit indices. `def` must be an argument of the current exported function,
/// and must have passed `check_mesh_layout`.
fn copy_mesh(def: &SonoMeshDef) -> Result<MeshSource> {
    let stride = def.vertex_stride as usize;
    let index_count = def.index_count as usize;
    let material_count = def.material_count as usize;
    // The last vertex need not be padded to the stride.
    let vertex_byte_count =
        def.vertex_count.checked_sub(1).map_or(0, |last| last as usize * stride + POSITION_BYTES);
    let vertex_bytes =
        host_pointer!(def.vertices.cast::<u8>()).into_slice("def.vertices", vertex_byte_count)?;
    let index_bytes = host_pointer!(def.indices.cast::<u8>())
        .into_slice("def.indices", index_count * def.index_size as usize)?;
    let triangle_materials = host_pointer!(def.triangle_materials)
        .into_optional_slice("def.triangle_materials", index_count / 3)?;
    let vertices = vertex_bytes.chunks(stride).map(|bytes| pod_read_unaligned(&bytes[..POSITION_BYTES]));
    if def.index_size == 2 {
        let triangles =
            index_bytes.chunks_exact(6).map(|bytes| pod_read_unaligned::<[u16; 3]>(bytes).map(u32::from));
        copy_triangles(vertices, triangles, triangle_materials, material_count)
    } else {
        let triangles = index_bytes.chunks_exact(12).map(pod_read_unaligned);
        copy_triangles(vertices, triangles, triangle_materials, material_count)
    }
}

/// Returns the default mesh def: no triangles, packed vertices and 32-bit indices.
#[unsafe(no_mangle)]
pub extern "C" fn sono_mesh_def() -> SonoMeshDef {
    SonoMeshDef::default()
}

/// Creates a triangle mesh from a copy of the arrays, which can be freed on return. Its BVH is built in the
/// background after the next commit. Geometry instances can use the mesh immediately.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_mesh_create(
    world: SonoWorld,
    def: *const SonoMeshDef,
    out: *mut SonoMesh,
) -> SonoResult {
    catch_errors(|| {
        with_world(world, |_| Ok(()))?;
        let def = host_pointer!(def).into_ref("def")?;
        let out = host_pointer!(out).into_output("out")?;
        check_mesh_layout(def)?;
        let materials =
            host_pointer!(def.materials).into_slice("def.materials", def.material_count as usize)?;
        let source = copy_mesh(def)?;
        out.write(with_world(world, |world| world.insert_mesh(source, materials, def.flip_winding))?);
        Ok(())
    })
}

/// Returns the default heightfield def: no samples, and a spacing and height scale of 1.
#[unsafe(no_mangle)]
pub extern "C" fn sono_heightfield_def() -> SonoHeightfieldDef {
    SonoHeightfieldDef::default()
}

/// Creates a mesh that is stored as a grid, at under 8 bytes per sample. Its normals point up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_heightfield_create(
    world: SonoWorld,
    def: *const SonoHeightfieldDef,
    out: *mut SonoMesh,
) -> SonoResult {
    catch_errors(|| {
        with_world(world, |_| Ok(()))?;
        let def = host_pointer!(def).into_ref("def")?;
        let out = host_pointer!(out).into_output("out")?;
        check::cookie("def", def.cookie, "sono_heightfield_def()")?;
        let material_count = def.material_count as usize;
        let mut heightfield = HeightfieldDef::from_scalars(def);
        let (sample_count, cell_count) = heightfield.check_dimensions(material_count)?;
        heightfield.heights = host_pointer!(def.heights).into_slice("def.heights", sample_count)?;
        heightfield.cells = host_pointer!(def.cells).into_optional_slice("def.cells", cell_count)?;
        let materials = host_pointer!(def.materials).into_slice("def.materials", material_count)?;
        let source = heightfield.copy_samples(material_count)?;
        out.write(with_world(world, |world| world.insert_mesh(source, materials, false))?);
        Ok(())
    })
}

/// Returns whether the mesh is built, so that its instances take effect in the next update. `SonoStats` has the progress
/// of all meshes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sono_mesh_is_built(mesh: SonoMesh, out: *mut bool) -> SonoResult {
    call_with_output(mesh, host_pointer!(out), |world| world.is_mesh_built(mesh))
}

/// Geometry instances that use the mesh keep it.
#[unsafe(no_mangle)]
pub extern "C" fn sono_mesh_destroy(mesh: SonoMesh) -> SonoResult {
    call_with_world(mesh, |world| world.destroy_mesh(mesh))
}
