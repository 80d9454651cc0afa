#pragma once

#include "CoreMinimal.h"
#include "Components/ActorComponent.h"
#include "SonotraceGeometryComponent.generated.h"

class USonotraceMaterial;

UENUM(BlueprintType)
enum class ESonotraceChoice : uint8
{
	Automatic,
	Always,
	Never,
};

/** Optional: changes how its actor's collision is imported. */
UCLASS(ClassGroup = (Audio), meta = (BlueprintSpawnableComponent, DisplayName = "Sonotrace Geometry"))
class SONOTRACE_API USonotraceGeometryComponent : public UActorComponent
{
	GENERATED_BODY()

public:
	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

	/** Call it after changing a property in play. */
	UFUNCTION(BlueprintCallable, Category = "Sonotrace")
	void ApplyChanges();

	/** Always imports all of the actor's enabled collision: on any channel, and including hidden components, skeletal meshes and decals. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace")
	ESonotraceChoice BlocksSound = ESonotraceChoice::Automatic;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace")
	ESonotraceChoice UseComplexCollision = ESonotraceChoice::Automatic;

	/** Replaces the materials that physical and render materials would select. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace")
	TObjectPtr<USonotraceMaterial> Material;

	/** Treats every face as a thin surface of the material's thickness: for a hollow object, such as a container. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace")
	bool bHollow = false;

	/** It blocks a sound if it shares a bit with the layer masks of both the sound and the listener. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (Bitmask))
	int32 Layers = 1;
};
