#include "SonotraceMaterial.h"

#include "SonotraceSubsystem.h"
#include "UObject/UObjectIterator.h"

static_assert(static_cast<SonoPreset>(ESonotracePreset::Custom) == SONO_PRESET_COUNT, "the enumeration must match the library's");

SonoMaterialDef USonotraceMaterial::MakeDef() const
{
	if (Preset != ESonotracePreset::Custom)
	{
		return sono_material_preset(static_cast<SonoPreset>(Preset));
	}
	const auto CopyBands = [](const FSonotraceBands& Source, float* Destination)
	{
		Destination[0] = Source.Low;
		Destination[1] = Source.Mid;
		Destination[2] = Source.High;
	};
	SonoMaterialDef Def = sono_material_def();
	CopyBands(Absorption, Def.absorption);
	CopyBands(LossDb, Def.loss_db);
	Def.thickness = ThicknessMetres;
	Def.scattering = Scattering;
	return Def;
}

void USonotraceMaterial::ApplyChanges()
{
	for (TObjectIterator<USonotraceSubsystem> Subsystem; Subsystem; ++Subsystem)
	{
		Subsystem->RefreshMaterial(*this);
	}
}

#if WITH_EDITOR
void USonotraceMaterial::PostEditChangeProperty(FPropertyChangedEvent& PropertyChangedEvent)
{
	Super::PostEditChangeProperty(PropertyChangedEvent);
	ApplyChanges();
}
#endif
