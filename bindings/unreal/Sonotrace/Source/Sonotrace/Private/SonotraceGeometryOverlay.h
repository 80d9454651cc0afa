#pragma once

#include "CoreMinimal.h"
#include "DrawDebugHelpers.h" // Defines ENABLE_DRAW_DEBUG.

#if ENABLE_DRAW_DEBUG
/** While Sonotrace.ShowGeometry is on, draws the geometry report for nearby components in editor and game viewports. */
class FSonotraceGeometryOverlay
{
public:
	FSonotraceGeometryOverlay();
	~FSonotraceGeometryOverlay();
	UE_NONCOPYABLE(FSonotraceGeometryOverlay);

	static bool IsEnabled();
	static void ToggleEnabled();

private:
	FDelegateHandle EditorDrawHandle;
	FDelegateHandle GameDrawHandle;
};
#endif
