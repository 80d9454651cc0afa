#pragma once

#include "CoreMinimal.h"
#include "Engine/DeveloperSettings.h"
#include "Engine/EngineTypes.h"
#include "SonotraceParameterMapping.h"
#include "SonotraceTuning.h"
#include "SonotraceSettings.generated.h"

class UPhysicalMaterial;
class USonotraceMaterial;

/** Project Settings > Plugins > Sonotrace. A world reads these when it begins play. */
UCLASS(Config = Engine, DefaultConfig, meta = (DisplayName = "Sonotrace"))
class SONOTRACE_API USonotraceSettings : public UDeveloperSettings
{
	GENERATED_BODY()

public:
	virtual FName GetCategoryName() const override { return FName(TEXT("Plugins")); }

	SonoWorldDef MakeWorldDef() const;
	SonoFmodSettings MakeFmodSettings() const;

	/** Collision that blocks this channel blocks sound. */
	UPROPERTY(Config, EditAnywhere, Category = "Geometry")
	TEnumAsByte<ECollisionChannel> Channel = ECC_Visibility;

	/** Collision of these object types is excluded. */
	UPROPERTY(Config, EditAnywhere, Category = "Geometry")
	TArray<TEnumAsByte<ECollisionChannel>> IgnoredObjectTypes = {ECC_Pawn};

	/** Imports the physics asset bodies of skeletal meshes, such as vehicles and animated doors. Characters stay excluded. */
	UPROPERTY(Config, EditAnywhere, Category = "Geometry")
	bool bIncludeSkeletalMeshes = false;

	/** Uses a mesh's triangles even if it has simple collision: more accurate openings and materials, at a higher cost. */
	UPROPERTY(Config, EditAnywhere, Category = "Geometry")
	bool bPreferComplexCollision = false;

	/** A physical material that is not listed gets the preset that its name denotes, as PM_Concrete does. */
	UPROPERTY(Config, EditAnywhere, Category = "Geometry")
	TMap<TSoftObjectPtr<UPhysicalMaterial>, TSoftObjectPtr<USonotraceMaterial>> Materials;

	/** Uses a render material's name if the physical material selects nothing, and excludes decals and sky boxes by it. */
	UPROPERTY(Config, EditAnywhere, Category = "Geometry")
	bool bMatchRenderMaterialNames = true;

	/** For geometry that nothing else gives a material. With none, that is the generic preset, or soil for landscape. */
	UPROPERTY(Config, EditAnywhere, Category = "Geometry")
	TSoftObjectPtr<USonotraceMaterial> DefaultMaterial;

	/** For every sound that has no Sonotrace Emitter. */
	UPROPERTY(Config, EditAnywhere, Category = "Sounds")
	FSonotraceSoundTuning Sounds;

	/** An actor no larger than this, such as a door, does not block its own sounds. A house does. */
	UPROPERTY(Config, EditAnywhere, Category = "Sounds", meta = (ClampMin = "0", UIMax = "10"))
	float LargestSoundSourceMetres = 4;

	/** Moves each event to where it is heard from, such as a doorway. */
	UPROPERTY(Config, EditAnywhere, Category = "Sounds")
	bool bApparentPosition = false;

	/** Sets FMOD's four reverb instances, and each event's sends to them. */
	UPROPERTY(Config, EditAnywhere, Category = "Sounds")
	bool bDriveReverb = false;

	/** A factor on transmission and diffraction losses, in decibels. 1 is physical. */
	UPROPERTY(Config, EditAnywhere, Category = "Sounds", meta = (ClampMin = "0", UIMax = "2"))
	float LossScale = 1;

	/** 1 is ordinary air, and 0 is none. */
	UPROPERTY(Config, EditAnywhere, Category = "Sounds", meta = (ClampMin = "0", UIMax = "4"))
	float AirAbsorption = 1;

	/** The time in which a result covers 95% of a change. */
	UPROPERTY(Config, EditAnywhere, Category = "Sounds", meta = (ClampMin = "0", UIMax = "1"))
	float SmoothingSeconds = 0.15f;

	/** An output that is not listed is written to the FMOD parameter of its own name, unscaled. */
	UPROPERTY(Config, EditAnywhere, Category = "Parameters")
	TMap<ESonotraceOutput, FSonotraceParameterMapping> ParameterMappings;

	/** Paths are searched for within this distance. Beyond it, only diffraction over the top of obstacles is found. */
	UPROPERTY(Config, EditAnywhere, Category = "Cost", meta = (ClampMin = "1", UIMax = "200"))
	float PathRangeMetres = 60;

	UPROPERTY(Config, EditAnywhere, Category = "Cost", meta = (ClampMin = "1", ClampMax = "32", UIMax = "8"))
	int32 Threads = 1;

	/** The time that one background update may take. 0 is no limit. */
	UPROPERTY(Config, EditAnywhere, Category = "Cost", meta = (ClampMin = "0", UIMax = "16"))
	float BudgetMs = 2;

	/** The game thread's time for importing and removing geometry in each frame, nearest first. 0 is no limit. */
	UPROPERTY(Config, EditAnywhere, Category = "Cost", meta = (ClampMin = "0", UIMax = "8"))
	float GeometryBudgetMs = 1;

	/** The longest that a map's first frame waits for its geometry, so that its first sounds are occluded correctly. */
	UPROPERTY(Config, EditAnywhere, Category = "Cost", meta = (ClampMin = "0", UIMax = "10"))
	float FirstFrameWaitSeconds = 2;
};
