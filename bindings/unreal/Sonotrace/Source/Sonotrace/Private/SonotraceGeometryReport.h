// Describes which of a world's components block sound, with their materials, and why the others do not.
#pragma once

#include "CoreMinimal.h"

class UPrimitiveComponent;
class UWorld;

struct FSonotraceGeometryReportRow
{
	const UPrimitiveComponent* Component = nullptr;
	bool bBlocksSound = false;
	FString Description;
};

namespace Sonotrace
{
/** Describes the components within `RangeCentimetres` of `Centre`. It works in editor worlds and in play. */
TArray<FSonotraceGeometryReportRow> MakeGeometryReport(const UWorld& World, const FVector& Centre, double RangeCentimetres);
}
