#pragma once

#include "CoreMinimal.h"
#include "SonotraceNative.h"

class FSonotraceGeometrySync;
class FSonotraceFmodBridge;
class UWorld;

namespace Sonotrace
{
/** While the console variable Sonotrace.Debug is on, draws each emitter's path, values and occluders. */
void DrawDebug(const UWorld& GameWorld, const FSonotraceGeometrySync& GeometrySync, const FSonotraceFmodBridge& FmodBridge, sono::ListenerRef Listener);
}
