// The `stat Sonotrace` group, and the scopes that Unreal Insights shows.
#pragma once

#include "CoreMinimal.h"
#include "ProfilingDebugging/CpuProfilerTrace.h"
#include "Stats/Stats.h"

DECLARE_STATS_GROUP(TEXT("Sonotrace"), STATGROUP_Sonotrace, STATCAT_Advanced);

DECLARE_CYCLE_STAT(TEXT("Listeners"), STAT_SonotraceListeners, STATGROUP_Sonotrace);
DECLARE_CYCLE_STAT(TEXT("Geometry"), STAT_SonotraceGeometry, STATGROUP_Sonotrace);
DECLARE_CYCLE_STAT(TEXT("Emitter components"), STAT_SonotraceEmitterComponents, STATGROUP_Sonotrace);
DECLARE_CYCLE_STAT(TEXT("Commit"), STAT_SonotraceCommit, STATGROUP_Sonotrace);
DECLARE_CYCLE_STAT(TEXT("FMOD Audio components"), STAT_SonotraceAudioComponents, STATGROUP_Sonotrace);

DECLARE_FLOAT_COUNTER_STAT(TEXT("Background update (ms)"), STAT_SonotraceBackgroundMs, STATGROUP_Sonotrace);
DECLARE_DWORD_COUNTER_STAT(TEXT("Emitters"), STAT_SonotraceEmitterCount, STATGROUP_Sonotrace);
DECLARE_DWORD_COUNTER_STAT(TEXT("Geometry instances"), STAT_SonotraceGeometryCount, STATGROUP_Sonotrace);
DECLARE_DWORD_COUNTER_STAT(TEXT("Triangles"), STAT_SonotraceTriangleCount, STATGROUP_Sonotrace);
DECLARE_DWORD_COUNTER_STAT(TEXT("Components pending import"), STAT_SonotracePendingComponentCount, STATGROUP_Sonotrace);
DECLARE_DWORD_COUNTER_STAT(TEXT("Pairs over budget"), STAT_SonotraceWaitingPairCount, STATGROUP_Sonotrace);

/** Stats are compiled out of Test builds, and tracing is not. */
#define SONOTRACE_PROFILE_SCOPE(Name) \
	SCOPE_CYCLE_COUNTER(STAT_Sonotrace##Name); \
	TRACE_CPUPROFILER_EVENT_SCOPE(Sonotrace_##Name)
