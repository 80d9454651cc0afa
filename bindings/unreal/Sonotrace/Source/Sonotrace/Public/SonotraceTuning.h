// Emitter settings, and the ray counts of listeners and emitters.
#pragma once

#include "CoreMinimal.h"
#include "SonotraceNative.h"
#include "SonotraceTuning.generated.h"

UENUM(BlueprintType)
enum class ESonotraceQuality : uint8
{
	Low UMETA(DisplayName = "Low (1 ray)"),
	Medium UMETA(DisplayName = "Medium (4 rays)"),
	High UMETA(DisplayName = "High (8 rays)"),
	Ultra UMETA(DisplayName = "Ultra (16 rays)"),
};

USTRUCT(BlueprintType)
struct SONOTRACE_API FSonotraceSoundTuning
{
	GENERATED_BODY()

	void ApplyTo(SonoEmitterSettings& Native) const;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace")
	ESonotraceQuality Quality = ESonotraceQuality::High;

	/** The source radius. A larger one makes occlusion change more gradually at a corner. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (ClampMin = "0", UIMax = "5"))
	float SpreadMetres = 0.5f;

	/** Searches for a diffraction path around occluders. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace")
	bool bCalculateObstruction = true;

	/** Beyond this distance, the sound is not traced. 0 uses the event's own. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (ClampMin = "0", UIMax = "500"))
	float MaxDistanceMetres = 0;

	/** Geometry that shares no bit with this is ignored. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (Bitmask))
	int32 LayerMask = -1;

	/** The minimum time between two traces. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Sonotrace", meta = (ClampMin = "0", UIMax = "1"))
	float UpdateIntervalSeconds = 0;

	/** The sound is not traced again until it or the listener has moved this far, or geometry changes. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Sonotrace", meta = (ClampMin = "0", UIMax = "1"))
	float MovementToleranceMetres = 0.05f;

	/** The scheduling priority: over budget, higher values are traced first. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Sonotrace", meta = (ClampMin = "0", UIMax = "10"))
	float Loudness = 1;

	/** A sound that is fully clear or fully occluded casts fewer rays until that changes. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Sonotrace")
	bool bDynamicOcclusionState = true;

	/** The path's length, in direct distances, at which its contribution to obstruction saturates. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Sonotrace", meta = (ClampMin = "1", UIMax = "20"))
	float MaxPathLengthMultiplier = 5;

	/** The total diffraction angle at which its contribution to obstruction saturates. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Sonotrace", meta = (ClampMin = "1", UIMax = "360"))
	float MaxDiffractionDegrees = 180;

	/** The weight of the path's length in obstruction. The diffraction angle has the remainder. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Sonotrace", meta = (ClampMin = "0", ClampMax = "1"))
	float DistanceWeight = 0.5f;
};

/** The counts for one type of ray. The type is disabled when either count is 0. */
USTRUCT(BlueprintType)
struct SONOTRACE_API FSonotraceRayCounts
{
	GENERATED_BODY()

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (ClampMin = "0", ClampMax = "65536", UIMax = "4096"))
	int32 Rays = 0;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (ClampMin = "0", ClampMax = "512", UIMax = "64"))
	int32 Bounces = 0;
};

USTRUCT(BlueprintType)
struct SONOTRACE_API FSonotraceRays
{
	GENERATED_BODY()

	void ApplyTo(SonoRays& Native) const;

	/** Reflection rays, which estimate reflected energy and outdoor ambience. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace")
	FSonotraceRayCounts Occlusion;

	/** From each reflection of these, a transmission ray is cast through walls. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace")
	FSonotraceRayCounts Permeation;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace")
	FSonotraceRayCounts Reverb;
};
