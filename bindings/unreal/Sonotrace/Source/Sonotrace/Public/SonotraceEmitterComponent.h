#pragma once

#include "CoreMinimal.h"
#include "Components/SceneComponent.h"
#include "SonotraceGeometryComponent.h"
#include "SonotraceResults.h"
#include "SonotraceTuning.h"
#include "SonotraceEmitterComponent.generated.h"

/**
 * Optional: configures the FMOD Audio component that it is attached to, or else its actor's first one.
 * With no such component it is a standalone emitter, whose results gameplay can read.
 */
UCLASS(ClassGroup = (Audio), meta = (BlueprintSpawnableComponent, DisplayName = "Sonotrace Emitter"))
class SONOTRACE_API USonotraceEmitterComponent : public USceneComponent
{
	GENERATED_BODY()

public:
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

	UFUNCTION(BlueprintPure, Category = "Sonotrace")
	FSonotracePropagation GetPropagation(int32 PlayerIndex = 0) const;

	/** The ambience and reverb at this emitter, from its own rays. */
	UFUNCTION(BlueprintPure, Category = "Sonotrace")
	FSonotraceRoom GetRoom() const;

	/** The reflection points of the visualisation rays, in world space. */
	UFUNCTION(BlueprintPure, Category = "Sonotrace")
	TArray<FVector> GetPoints() const { return Points; }

	/** Null before the first frame of play. */
	sono::EmitterRef GetNative() const { return Emitter; }

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace")
	FSonotraceSoundTuning Tuning;

	/** Whether the actor's own geometry is ignored. Automatic ignores a small actor, such as a door. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace")
	ESonotraceChoice IgnoreOwnActor = ESonotraceChoice::Automatic;

	/** Needed only for ambience or reverb at the emitter. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, AdvancedDisplay, Category = "Sonotrace")
	FSonotraceRays Rays;

	/** Each reflection of these rays gives one point. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace|Visualisation")
	FSonotraceRayCounts Visualisation;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace|Visualisation", meta = (ClampMin = "0", UIMax = "1000"))
	int32 VisualisationRefreshMs = 100;

	/** Each Niagara component attached to this one gets the points in its Position Array user parameter of this name. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace|Visualisation")
	FName NiagaraParameter = FName(TEXT("SonotracePoints"));

#if WITH_EDITORONLY_DATA
	/** During play: how this emitter reaches the first local player. */
	UPROPERTY(VisibleInstanceOnly, Transient, Category = "Sonotrace|Live Values")
	FSonotracePropagation LivePropagation;

	/** During play: the ambience and reverb at this emitter, if it has rays. */
	UPROPERTY(VisibleInstanceOnly, Transient, Category = "Sonotrace|Live Values")
	FSonotraceRoom LiveRoom;
#endif

private:
	friend class FSonotraceFmodBridge;

	void Update(sono::WorldRef World, bool bFmodAttached);
	void ApplySettings();
	void UpdatePoints();

	sono::Emitter Emitter;
	/** The values last passed to the library, so that a rejected value is logged once. */
	SonoEmitterSettings AppliedSettings{};
	SonoRays AppliedRays{};
	void* BoundInstance = nullptr;
	bool bOwnActorIsSmall = false;
	uint64 PointsSequence = 0;
	TArray<FVector> Points;
};
