#include "SonotraceMaterialRules.h"

#include "PhysicalMaterials/PhysicalMaterial.h"
#include "SonotraceMaterial.h"
#include "SonotraceSettings.h"

THIRD_PARTY_INCLUDES_START
#include "sonotrace/presets.hpp"
THIRD_PARTY_INCLUDES_END

namespace Sonotrace
{
static SonoNameMatch MatchAssetName(const UObject* Asset)
{
	return Asset ? *sono::match_material_name(TCHAR_TO_UTF8(*Asset->GetName())) : SonoNameMatch{};
}

static const USonotraceMaterial* FindMappedMaterial(const UPhysicalMaterial* PhysicalMaterial)
{
	for (const auto& Mapping : GetDefault<USonotraceSettings>()->Materials)
	{
		if (PhysicalMaterial && Mapping.Key.Get() == PhysicalMaterial)
		{
			return Mapping.Value.LoadSynchronous();
		}
	}
	return nullptr;
}

bool HasExcludedName(const UObject* Asset)
{
	return MatchAssetName(Asset).kind == SONO_NAME_MATCH_EXCLUDED;
}

FSonotraceMaterialSelection SelectMaterial(const UPhysicalMaterial* PhysicalMaterial, const UObject* RenderMaterial, SonoPreset FallbackPreset, bool bAllowExclusion)
{
	// A mesh decal often has the physical material of the surface below it, so its render material is tested first.
	const SonoNameMatch RenderMatch = MatchAssetName(RenderMaterial);
	if (bAllowExclusion && RenderMatch.kind == SONO_NAME_MATCH_EXCLUDED)
	{
		return {ESonotraceMaterialSource::ExcludedByName, RenderMaterial};
	}
	if (const USonotraceMaterial* Mapped = FindMappedMaterial(PhysicalMaterial))
	{
		return {ESonotraceMaterialSource::SettingsMap, PhysicalMaterial, Mapped};
	}
	const SonoNameMatch PhysicalMatch = MatchAssetName(PhysicalMaterial);
	if (bAllowExclusion && PhysicalMatch.kind == SONO_NAME_MATCH_EXCLUDED)
	{
		return {ESonotraceMaterialSource::ExcludedByName, PhysicalMaterial};
	}
	if (PhysicalMatch.kind == SONO_NAME_MATCH_PRESET)
	{
		return {ESonotraceMaterialSource::AssetName, PhysicalMaterial, nullptr, PhysicalMatch.preset};
	}
	if (RenderMatch.kind == SONO_NAME_MATCH_PRESET)
	{
		return {ESonotraceMaterialSource::AssetName, RenderMaterial, nullptr, RenderMatch.preset};
	}
	return {ESonotraceMaterialSource::Default, nullptr, GetDefault<USonotraceSettings>()->DefaultMaterial.LoadSynchronous(), FallbackPreset};
}
}
