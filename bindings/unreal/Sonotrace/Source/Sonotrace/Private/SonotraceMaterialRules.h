// Selects an acoustic material from the engine's materials. It needs no world, so the editor tools use it too.
#pragma once

#include "CoreMinimal.h"
#include "SonotraceNative.h"

class UObject;
class UPhysicalMaterial;
class USonotraceMaterial;

enum class ESonotraceMaterialSource : uint8
{
	GeometryComponent,
	SettingsMap,
	AssetName,
	Default,
	/** The name of `SourceAsset` denotes a decal or a sky box. */
	ExcludedByName,
};

/** Its pointers are not reported to the garbage collector, so do not keep it beyond the frame. */
struct FSonotraceMaterialSelection
{
	ESonotraceMaterialSource Source = ESonotraceMaterialSource::Default;
	/** The physical or render material that determined the selection, if any. */
	const UObject* SourceAsset = nullptr;
	/** If null, `Preset` applies. */
	const USonotraceMaterial* Asset = nullptr;
	SonoPreset Preset = SONO_PRESET_GENERIC;

	bool IsExcluded() const { return Source == ESonotraceMaterialSource::ExcludedByName; }
};

namespace Sonotrace
{
/** Returns whether the asset's name denotes a decal or a sky box. `Asset` may be null. */
bool HasExcludedName(const UObject* Asset);

/**
 * Tries the settings' material map, the physical material's name, the render material's name and the settings' default
 * material, in that order. Either material may be null. With `bAllowExclusion`, an excluded name takes precedence.
 */
FSonotraceMaterialSelection SelectMaterial(const UPhysicalMaterial* PhysicalMaterial, const UObject* RenderMaterial, SonoPreset FallbackPreset, bool bAllowExclusion);
}
