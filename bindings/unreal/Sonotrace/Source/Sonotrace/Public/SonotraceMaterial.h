#pragma once

#include "CoreMinimal.h"
#include "Engine/DataAsset.h"
#include "SonotraceResults.h"
#include "SonotraceMaterial.generated.h"

UENUM(BlueprintType)
enum class ESonotracePreset : uint8
{
	Generic,
	Concrete,
	Brick,
	Stone,
	Marble,
	Tile,
	Plaster,
	Plasterboard,
	Wood,
	Plywood,
	Door,
	Glass,
	Steel,
	Carpet,
	Cloth,
	Upholstery,
	AcousticPanel,
	Soil,
	Grass,
	Snow,
	Water,
	Foliage,
	Custom,
};

/** The absorption, scattering and transmission loss of a surface. */
UCLASS(BlueprintType)
class SONOTRACE_API USonotraceMaterial : public UDataAsset
{
	GENERATED_BODY()

public:
	SonoMaterialDef MakeDef() const;

	/** Applies changes to this material in every running world. Edits in the editor are applied automatically. */
	UFUNCTION(BlueprintCallable, Category = "Sonotrace")
	void ApplyChanges();

#if WITH_EDITOR
	virtual void PostEditChangeProperty(FPropertyChangedEvent& PropertyChangedEvent) override;
#endif

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace")
	ESonotracePreset Preset = ESonotracePreset::Generic;

	/** The fraction of the energy that a reflection loses, 0 to 1. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (EditCondition = "Preset == ESonotracePreset::Custom"))
	FSonotraceBands Absorption = FSonotraceBands(0.1f, 0.1f, 0.1f);

	/** The transmission loss of a wall of the thickness below. Each doubling adds about 6 dB. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (EditCondition = "Preset == ESonotracePreset::Custom"))
	FSonotraceBands LossDb = FSonotraceBands(20, 30, 40);

	/** A single-sided face counts as this thick. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (EditCondition = "Preset == ESonotracePreset::Custom", ClampMin = "0.001", UIMax = "1"))
	float ThicknessMetres = 0.2f;

	/** The fraction of a reflection that is diffuse. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (EditCondition = "Preset == ESonotracePreset::Custom", ClampMin = "0", ClampMax = "1"))
	float Scattering = 0.4f;
};
