// Finds the 3D events that Sonotrace cannot drive.
#pragma once

#include "CoreMinimal.h"

namespace FMOD::Studio
{
class System;
}

struct FSonotraceEventCheck
{
	/** The number of distinct 3D events in the loaded banks. */
	int32 SpatialEventCount = 0;
	/** The paths of those that have none of the driven parameters. */
	TArray<FString> UndrivenEventPaths;
};

namespace Sonotrace
{
FSonotraceEventCheck CheckEvents(const FMOD::Studio::System& System);
}
