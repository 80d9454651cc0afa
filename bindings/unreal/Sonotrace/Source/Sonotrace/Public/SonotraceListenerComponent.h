#pragma once

#include "CoreMinimal.h"
#include "Components/SceneComponent.h"
#include "SonotraceResults.h"
#include "SonotraceTuning.h"
#include "SonotraceListenerComponent.generated.h"

/**
 * A player's listener. Put it at the head of the character, so that a third-person camera behind a wall muffles nothing.
 * It is used while it is active and a local player views or controls its actor. Otherwise that player hears from the camera.
 */
UCLASS(ClassGroup = (Audio), meta = (BlueprintSpawnableComponent, DisplayName = "Sonotrace Listener"))
class SONOTRACE_API USonotraceListenerComponent : public USceneComponent
{
	GENERATED_BODY()

public:
	USonotraceListenerComponent() { bAutoActivate = true; }

	/** Turn it off for a pawn that the player sits inside, such as a ship. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace")
	bool bIgnoreOwnActor = true;

	/** Geometry that shares no bit with this is ignored. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (Bitmask))
	int32 LayerMask = -1;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (InlineEditConditionToggle))
	bool bOverrideRays = false;

	/** Replaces the library's ray counts for ambience, energy and reverb. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (EditCondition = "bOverrideRays"))
	FSonotraceRays Rays;

#if WITH_EDITORONLY_DATA
	/** During play: the ambience and reverb at this listener. */
	UPROPERTY(VisibleInstanceOnly, Transient, Category = "Sonotrace|Live Values")
	FSonotraceRoom LiveRoom;
#endif
};
