// Selects a preset for an engine's material by its name.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "handle.hpp"

namespace sono {

// Returns whether the UTF-8 `name` denotes a preset, something to exclude such as a decal, or neither.
inline Result<SonoNameMatch> match_material_name(const char* name) {
    return detail::get<SonoNameMatch>(sono_material_match_name, name);
}

// Returns the preset that `name` denotes, if there is one.
inline std::optional<SonoPreset> preset_named_in(std::string_view name) {
    const SonoNameMatch match = *match_material_name(std::string(name).c_str());
    return match.kind == SONO_NAME_MATCH_PRESET ? std::optional<SonoPreset>(match.preset) : std::nullopt;
}

}  // namespace sono
