#pragma once

#include "CoreMinimal.h"
#include "Engine/EngineBaseTypes.h"
#include "SonotraceResults.h"
#include "Subsystems/WorldSubsystem.h"
#include "Templates/PimplPtr.h"
#include "SonotraceSubsystem.generated.h"

class AActor;
class UActorComponent;
class ULevel;
class UPrimitiveComponent;
class USceneComponent;
class USonotraceMaterial;
struct FSonotraceRuntime;

/** Traces one game world. It starts itself when play begins, except on a dedicated server. */
UCLASS(meta = (DisplayName = "Sonotrace"))
class SONOTRACE_API USonotraceSubsystem : public UWorldSubsystem
{
	GENERATED_BODY()

public:
	/** Null outside a game world. */
	static USonotraceSubsystem* Of(const UActorComponent& Component);

	virtual void OnWorldBeginPlay(UWorld& InWorld) override;
	virtual void Deinitialize() override;

	/** How a playing FMOD Audio component reaches a local player. */
	UFUNCTION(BlueprintPure, Category = "Sonotrace")
	FSonotracePropagation GetSoundPropagation(const USceneComponent* FmodAudio, int32 PlayerIndex = 0) const;

	/** How a sound at this location would reach a local player. It is traced now, on this thread. */
	UFUNCTION(BlueprintCallable, Category = "Sonotrace")
	FSonotracePropagation TraceSound(FVector Location, int32 PlayerIndex = 0);

	/** The ambience and reverb at a local player. */
	UFUNCTION(BlueprintPure, Category = "Sonotrace")
	FSonotraceRoom GetRoom(int32 PlayerIndex = 0) const;

	/** Whether some geometry is still waiting to be imported, or is being built in the background. */
	UFUNCTION(BlueprintPure, Category = "Sonotrace")
	bool IsBuilding() const;

	/** For loading screens: blocks until the level is built and every result is final. Returns false on timeout. */
	UFUNCTION(BlueprintCallable, Category = "Sonotrace")
	bool Settle(float TimeoutSeconds = 5);

	/** Converts an actor's collision again. Only a change of material, or of a shape's size, needs this. */
	UFUNCTION(BlueprintCallable, Category = "Sonotrace")
	void RefreshActor(AActor* Actor);

	/** Records the world to a file for `sono view` and `sono replay`. A relative path starts in the project's Saved directory. */
	UFUNCTION(BlueprintCallable, Category = "Sonotrace")
	bool StartCapture(const FString& Path);

	UFUNCTION(BlueprintCallable, Category = "Sonotrace")
	bool StopCapture();

	void RefreshMaterial(const USonotraceMaterial& Material);

	/** For the rest of the library's API. Both are null before play and after it. */
	sono::WorldRef GetNative() const;
	sono::ListenerRef GetListener(int32 PlayerIndex = 0) const;

	/** Bound by the plugin: the engine's event takes only a UFUNCTION. */
	UFUNCTION()
	void OnCollisionChanged(UPrimitiveComponent* Component);

protected:
	virtual bool DoesSupportWorldType(const EWorldType::Type WorldType) const override;

private:
	void Stop();
	void OnTickEnd(UWorld* InWorld, ELevelTick TickType, float DeltaSeconds);
	void OnLevelAdded(ULevel* Level, UWorld* InWorld);
	void OnOriginShifted(UWorld* InWorld, FIntVector From, FIntVector To);
	/** Submits the frame to the library. If `TimeoutSeconds` is positive, it replaces the geometry budget, and the call waits for the results. */
	SonoResult Update(float DeltaSeconds, float TimeoutSeconds);

	TPimplPtr<FSonotraceRuntime> Runtime;

	/** Loaded when play begins, since loading one in mid-game would stall streaming. */
	UPROPERTY(Transient)
	TArray<TObjectPtr<USonotraceMaterial>> LoadedMaterials;
};
