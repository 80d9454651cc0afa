// Materials, meshes and geometry instances.
#pragma once

#include "handle.hpp"

namespace sono {

class MaterialRef : public Ref<SonoMaterial> {
public:
    using Ref::Ref;

    Result<SonoMaterialDef> def() const { return detail::get<SonoMaterialDef>(sono_material_get_def, handle_); }
    SonoResult set_def(const SonoMaterialDef& value) const { return sono_material_set_def(handle_, &value); }

protected:
    void destroy() const { sono_material_destroy(handle_); }
};

class MeshRef : public Ref<SonoMesh> {
public:
    using Ref::Ref;

    // Read its `value`: the result itself says only whether the call worked.
    Result<bool> is_built() const { return detail::get<bool>(sono_mesh_is_built, handle_); }

protected:
    void destroy() const { sono_mesh_destroy(handle_); }
};

class GeometryRef : public Ref<SonoGeometry> {
public:
    using Ref::Ref;

    SonoResult set_transform(const SonoTransform& value) const { return sono_geometry_set_transform(handle_, &value); }
    SonoResult set_matrix(const SonoMatrix& value) const { return sono_geometry_set_matrix(handle_, &value); }
    SonoResult set_enabled(bool enabled) const { return sono_geometry_set_enabled(handle_, enabled); }
    SonoResult set_material(SonoMaterial material) const { return sono_geometry_set_material(handle_, material); }
    SonoResult set_layers(uint32_t layers) const { return sono_geometry_set_layers(handle_, layers); }
    SonoResult set_owner(uint64_t owner) const { return sono_geometry_set_owner(handle_, owner); }

protected:
    void destroy() const { sono_geometry_destroy(handle_); }
};

using Material = Owner<MaterialRef>;
using Mesh = Owner<MeshRef>;
using Geometry = Owner<GeometryRef>;

}  // namespace sono
