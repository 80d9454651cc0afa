#pragma once

#include "CoreMinimal.h"
#include "SonotraceMaterialRules.h"
#include "UObject/ObjectKey.h"

/** One world's native materials. Each is created on first use, and lasts as long as the world. */
class FSonotraceMaterialCache
{
public:
	explicit FSonotraceMaterialCache(sono::WorldRef InWorld) : World(InWorld) {}

	SonoMaterial FindOrCreate(const FSonotraceMaterialSelection& Selection);
	/** Sends the asset's current values to the library, if the asset is in use. */
	void UpdateMaterial(const USonotraceMaterial& Asset);

private:
	SonoMaterial FindOrCreate(const USonotraceMaterial& Asset);
	SonoMaterial FindOrCreate(SonoPreset Preset);

	sono::WorldRef World;
	TMap<FObjectKey, SonoMaterial> MaterialsByAsset;
	SonoMaterial MaterialsByPreset[SONO_PRESET_COUNT] = {};
};
