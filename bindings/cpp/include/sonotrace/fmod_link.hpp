// A world's link to the host's FMOD Studio: the sono_fmod_ calls.
#pragma once

#include <array>

#include "sources.hpp"

namespace sono {

// From `world.fmod()`. Destroying a world detaches it.
class FmodLink {
public:
    explicit FmodLink(SonoWorld world) : world_(world) {}

    SonoResult attach(const SonoFmodDef& def) const { return sono_fmod_attach(world_, &def); }
    SonoResult detach() const { return sono_fmod_detach(world_); }
    SonoResult update() const { return sono_fmod_update(world_); }
    SonoResult make_audible() const { return sono_fmod_make_audible(world_); }

    Result<SonoFmodSettings> settings() const { return detail::get<SonoFmodSettings>(sono_fmod_get_settings, world_); }
    SonoResult set_settings(const SonoFmodSettings& value) const { return sono_fmod_set_settings(world_, &value); }
    SonoResult set_mapping(SonoFmodOutput output, const SonoFmodMapping* mapping) const {
        return sono_fmod_set_mapping(world_, output, mapping);
    }
    SonoResult set_emitter_def(const SonoEmitterDef& def) const { return sono_fmod_set_emitter_def(world_, &def); }
    SonoResult set_listener_def(const SonoListenerDef& def) const { return sono_fmod_set_listener_def(world_, &def); }
    SonoResult set_global_listener(SonoListener value) const { return sono_fmod_set_global_listener(world_, value); }

    Result<EmitterRef> find_emitter(void* instance) const {
        return detail::get_handle<EmitterRef>(sono_fmod_find_emitter, world_, instance);
    }
    Result<ListenerRef> listener(uint32_t index) const {
        return detail::get_handle<ListenerRef>(sono_fmod_get_listener, world_, index);
    }
    // Returns the number of bound events, which may be more than `capacity`.
    Result<uint32_t> events(void** instances, SonoEmitter* emitters, uint32_t capacity) const {
        return detail::get<uint32_t>(sono_fmod_get_events, world_, instances, emitters, capacity);
    }

private:
    SonoWorld world_;
};

// The values that would be written to FMOD, indexed by `SonoFmodOutput`. It needs no world, and any argument may be null.
inline Result<std::array<float, SONO_FMOD_OUTPUT_COUNT>> fmod_output_values(const SonoPropagation* propagation,
                                                                            const SonoAmbience* ambience = nullptr,
                                                                            const SonoReverb* reverb = nullptr) {
    Result<std::array<float, SONO_FMOD_OUTPUT_COUNT>> result{};
    result.code = sono_fmod_output_values(propagation, ambience, reverb, result.value.data());
    return result;
}

}  // namespace sono
