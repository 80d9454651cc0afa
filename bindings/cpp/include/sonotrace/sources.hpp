// Listeners and emitters.
#pragma once

#include "handle.hpp"

namespace sono {

class ListenerRef : public Ref<SonoListener> {
public:
    using Ref::Ref;

    SonoResult set_position(SonoVector3D position) const { return sono_listener_set_position(handle_, position); }
    SonoResult teleport(SonoVector3D position) const { return sono_listener_teleport(handle_, position); }
    SonoResult set_camera(const SonoVector3D* camera) const { return sono_listener_set_camera(handle_, camera); }
    SonoResult set_filter(uint32_t layer_mask, uint64_t owner) const {
        return sono_listener_set_filter(handle_, layer_mask, owner);
    }
    SonoResult follow_fmod(int32_t index) const { return sono_listener_follow_fmod(handle_, index); }
    SonoResult propagations(const SonoEmitter* emitters, SonoPropagation* out, uint32_t count) const {
        return sono_listener_get_propagations(handle_, emitters, out, count);
    }

    Result<SonoRays> rays() const { return detail::get<SonoRays>(sono_listener_get_rays, handle_); }
    SonoResult set_rays(const SonoRays& value) const { return sono_listener_set_rays(handle_, &value); }
    SonoResult set_destinations(const SonoEmitter* emitters, uint32_t count) const {
        return sono_listener_set_destinations(handle_, emitters, count);
    }
    Result<SonoAmbience> ambience() const { return detail::get<SonoAmbience>(sono_listener_get_ambience, handle_); }
    Result<SonoReverb> reverb() const { return detail::get<SonoReverb>(sono_listener_get_reverb, handle_); }
    Result<SonoTrailStats> trail_stats() const {
        return detail::get<SonoTrailStats>(sono_listener_get_trail_stats, handle_);
    }

    SonoResult set_visualisation_buffer(SonoVector3F* points, uint32_t capacity) const {
        return sono_listener_set_visualisation_buffer(handle_, points, capacity);
    }
    SonoResult set_visualisation_arrays(const SonoVisualisationArrays* arrays) const {
        return sono_listener_set_visualisation_arrays(handle_, arrays);
    }
    Result<SonoVisualisation> visualisation() const {
        return detail::get<SonoVisualisation>(sono_listener_get_visualisation, handle_);
    }
    Result<SonoVisualisation> copy_visualisation(const SonoVisualisationArrays& arrays) const {
        return detail::get<SonoVisualisation>(sono_listener_copy_visualisation, handle_, &arrays);
    }

protected:
    void destroy() const { sono_listener_destroy(handle_); }
};

class EmitterRef : public Ref<SonoEmitter> {
public:
    using Ref::Ref;

    SonoResult set_position(SonoVector3D position) const { return sono_emitter_set_position(handle_, position); }
    SonoResult teleport(SonoVector3D position) const { return sono_emitter_teleport(handle_, position); }
    Result<SonoEmitterSettings> settings() const {
        return detail::get<SonoEmitterSettings>(sono_emitter_get_settings, handle_);
    }
    SonoResult set_settings(const SonoEmitterSettings& value) const {
        return sono_emitter_set_settings(handle_, &value);
    }

    Result<SonoPropagation> propagation(SonoListener listener) const {
        return detail::get<SonoPropagation>(sono_emitter_get_propagation, handle_, listener);
    }
    Result<SonoPropagation> trace(SonoListener listener) const {
        return detail::get<SonoPropagation>(sono_emitter_trace, handle_, listener);
    }
    // Returns the number of the path's points, which may be more than `capacity`.
    Result<uint32_t> path(SonoListener listener, SonoVector3D* points, uint32_t capacity) const {
        return detail::get<uint32_t>(sono_emitter_get_path, handle_, listener, points, capacity);
    }
    Result<SonoEnergy> energy(SonoListener listener) const {
        return detail::get<SonoEnergy>(sono_emitter_get_energy, handle_, listener);
    }
    Result<SonoExplanation> explain(SonoListener listener, const SonoExplanationArrays* arrays = nullptr) const {
        return detail::get<SonoExplanation>(sono_emitter_explain, handle_, listener, arrays);
    }

    SonoResult bind_event(void* instance) const { return sono_emitter_bind_event(handle_, instance); }
    SonoResult unbind_event(void* instance) const { return sono_emitter_unbind_event(handle_, instance); }
    SonoResult set_fmod_mapping(SonoFmodOutput output, const SonoFmodMapping* mapping) const {
        return sono_emitter_set_fmod_mapping(handle_, output, mapping);
    }

    Result<SonoRays> rays() const { return detail::get<SonoRays>(sono_emitter_get_rays, handle_); }
    SonoResult set_rays(const SonoRays& value) const { return sono_emitter_set_rays(handle_, &value); }
    SonoResult set_destinations(const SonoListener* listeners, uint32_t count) const {
        return sono_emitter_set_destinations(handle_, listeners, count);
    }
    Result<SonoAmbience> ambience() const { return detail::get<SonoAmbience>(sono_emitter_get_ambience, handle_); }
    Result<SonoReverb> reverb() const { return detail::get<SonoReverb>(sono_emitter_get_reverb, handle_); }
    Result<SonoTrailStats> trail_stats() const {
        return detail::get<SonoTrailStats>(sono_emitter_get_trail_stats, handle_);
    }

    SonoResult set_visualisation_buffer(SonoVector3F* points, uint32_t capacity) const {
        return sono_emitter_set_visualisation_buffer(handle_, points, capacity);
    }
    SonoResult set_visualisation_arrays(const SonoVisualisationArrays* arrays) const {
        return sono_emitter_set_visualisation_arrays(handle_, arrays);
    }
    Result<SonoVisualisation> visualisation() const {
        return detail::get<SonoVisualisation>(sono_emitter_get_visualisation, handle_);
    }
    Result<SonoVisualisation> copy_visualisation(const SonoVisualisationArrays& arrays) const {
        return detail::get<SonoVisualisation>(sono_emitter_copy_visualisation, handle_, &arrays);
    }

protected:
    void destroy() const { sono_emitter_destroy(handle_); }
};

using Listener = Owner<ListenerRef>;
using Emitter = Owner<EmitterRef>;

}  // namespace sono
