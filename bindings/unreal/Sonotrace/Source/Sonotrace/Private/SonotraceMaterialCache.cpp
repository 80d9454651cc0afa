#include "SonotraceMaterialCache.h"

#include "SonotraceMaterial.h"
#include "SonotraceNativeLibrary.h"

SonoMaterial FSonotraceMaterialCache::FindOrCreate(const FSonotraceMaterialSelection& Selection)
{
	return Selection.Asset ? FindOrCreate(*Selection.Asset) : FindOrCreate(Selection.Preset);
}

void FSonotraceMaterialCache::UpdateMaterial(const USonotraceMaterial& Asset)
{
	if (const SonoMaterial* Material = MaterialsByAsset.Find(FObjectKey(&Asset)))
	{
		Sonotrace::CheckResult(sono::MaterialRef(*Material).set_def(Asset.MakeDef()), &Asset);
	}
}

SonoMaterial FSonotraceMaterialCache::FindOrCreate(const USonotraceMaterial& Asset)
{
	if (const SonoMaterial* Cached = MaterialsByAsset.Find(FObjectKey(&Asset)))
	{
		return *Cached;
	}
	// It is created with default values, so that an asset with an invalid value can still be corrected in play.
	const SonoMaterial Material = Sonotrace::GetCheckedValue(World.create_material(sono_material_def()), &Asset).release();
	MaterialsByAsset.Add(FObjectKey(&Asset), Material);
	UpdateMaterial(Asset);
	return Material;
}

SonoMaterial FSonotraceMaterialCache::FindOrCreate(SonoPreset Preset)
{
	if (MaterialsByPreset[Preset].id == 0)
	{
		MaterialsByPreset[Preset] = Sonotrace::GetCheckedValue(World.create_material(sono_material_preset(Preset)), nullptr).release();
	}
	return MaterialsByPreset[Preset];
}
