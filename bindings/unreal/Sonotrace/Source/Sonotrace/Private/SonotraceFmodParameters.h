// Looks up the parameters of FMOD events that Sonotrace writes.
#pragma once

#include "CoreMinimal.h"

namespace FMOD::Studio
{
class EventDescription;
}

namespace Sonotrace
{
/** Returns the parameter names of the enabled per-event outputs, after the mappings in the project settings. */
TArray<FName> GetDrivenParameterNames();

/** Returns the default value of each of the event's parameters that is in `Names`. Like FMOD, FName ignores letter case. */
TMap<FName, float> GetParameterDefaults(const FMOD::Studio::EventDescription& Event, const TArray<FName>& Names);
}
