// Worlds, which create all other objects.
#pragma once

#include "fmod_link.hpp"
#include "geometry.hpp"

namespace sono {

class WorldRef : public Ref<SonoWorld> {
public:
    using Ref::Ref;

    Result<Material> create_material(const SonoMaterialDef& object_def) const {
        return detail::get_handle<Material>(sono_material_create, handle_, &object_def);
    }
    Result<Mesh> create_mesh(const SonoMeshDef& object_def) const {
        return detail::get_handle<Mesh>(sono_mesh_create, handle_, &object_def);
    }
    Result<Mesh> create_heightfield(const SonoHeightfieldDef& object_def) const {
        return detail::get_handle<Mesh>(sono_heightfield_create, handle_, &object_def);
    }
    Result<Geometry> create_geometry(const SonoGeometryDef& object_def) const {
        return detail::get_handle<Geometry>(sono_geometry_create, handle_, &object_def);
    }
    Result<Listener> create_listener(const SonoListenerDef& object_def) const {
        return detail::get_handle<Listener>(sono_listener_create, handle_, &object_def);
    }
    Result<Emitter> create_emitter(const SonoEmitterDef& object_def) const {
        return detail::get_handle<Emitter>(sono_emitter_create, handle_, &object_def);
    }

    SonoResult set_positions(const SonoEmitter* emitters, const SonoVector3D* positions, uint32_t count) const {
        return sono_emitter_set_positions(handle_, emitters, positions, count);
    }
    SonoResult set_transforms(const SonoGeometry* geometries, const SonoTransform* transforms, uint32_t count) const {
        return sono_geometry_set_transforms(handle_, geometries, transforms, count);
    }

    SonoResult commit(float dt) const { return sono_world_commit(handle_, dt); }
    SonoResult wait(uint32_t timeout_ms) const { return sono_world_wait(handle_, timeout_ms); }
    SonoResult settle(uint32_t timeout_ms) const { return sono_world_settle(handle_, timeout_ms); }

    Result<SonoWorldDef> def() const { return detail::get<SonoWorldDef>(sono_world_get_def, handle_); }
    SonoResult set_def(const SonoWorldDef& value) const { return sono_world_set_def(handle_, &value); }
    SonoResult set_voice_formula(const SonoFormulaDef& formula) const {
        return sono_world_set_voice_formula(handle_, &formula);
    }
    SonoResult set_ambience_formula(const SonoFormulaDef& formula) const {
        return sono_world_set_ambience_formula(handle_, &formula);
    }
    Result<SonoReverbGroup> reverb_group(uint32_t index) const {
        return detail::get<SonoReverbGroup>(sono_world_get_reverb_group, handle_, index);
    }
    Result<SonoStats> stats() const { return detail::get<SonoStats>(sono_world_get_stats, handle_); }

    SonoResult start_capture(const char* utf8_path) const { return sono_world_start_capture(handle_, utf8_path); }
    SonoResult stop_capture() const { return sono_world_stop_capture(handle_); }

    // Empties the log, calling `visit` with each `const SonoLogEntry&`.
    template <class Visit>
    SonoResult drain_log(Visit&& visit) const {
        SonoLogEntry entry;
        SonoResult code;
        while ((code = sono_world_poll_log(handle_, &entry)) == SONO_OK && entry.kind != SONO_LOG_NONE) {
            visit(std::as_const(entry));
        }
        return code;
    }

    FmodLink fmod() const { return FmodLink(handle_); }

protected:
    void destroy() const { sono_world_destroy(handle_); }
};

using World = Owner<WorldRef>;

// Whether the loaded library has this header's ABI version.
inline bool is_compatible() { return sono_abi_version() == SONO_ABI_VERSION; }

inline Result<World> create_world(const SonoWorldDef& def = sono_world_def()) {
    return detail::get_handle<World>(sono_world_create, &def);
}

}  // namespace sono
