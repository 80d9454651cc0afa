// Decides which components block sound. These tests are cheap enough to poll.
#pragma once

#include "CoreMinimal.h"

class AActor;
class UPrimitiveComponent;
class USonotraceGeometryComponent;

enum class ESonotraceExclusion : uint8
{
	None,
	CollisionDisabled,
	NoPhysicsState,
	GeometryComponent,
	SkeletalMesh,
	ChannelNotBlocked,
	IgnoredObjectType,
	Hidden,
	Character,
	/** Only InspectCollision reports this and the next. */
	NoShapes,
	MaterialName,
};

namespace Sonotrace
{
/** Returns the Sonotrace Geometry component of the component's actor, or null. */
const USonotraceGeometryComponent* FindGeometryOverride(const UPrimitiveComponent& Component);

/** Returns the first rule that excludes the component, or None. */
ESonotraceExclusion GetExclusion(const UPrimitiveComponent& Component);

/** Returns the `owner` value that associates an actor's geometry with the emitters and listeners that ignore it. */
uint64 GetOwnerId(const AActor* Actor);

/** Returns whether the actor blocks sound, with bounds no larger than LargestSoundSourceMetres. */
bool IsSmallOccluder(const AActor* Actor);
}
