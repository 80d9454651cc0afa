// The library's C++ API, and conversions to and from its values. It works in Unreal's own axes and units.
#pragma once

#include "CoreMinimal.h"

THIRD_PARTY_INCLUDES_START
#if !WITH_SONOTRACE_LIBRARY
#include "SonotraceNullLibrary.h"
#endif
#include "sonotrace.hpp"
#include "sonotrace/body.hpp"
THIRD_PARTY_INCLUDES_END

namespace Sonotrace
{
inline constexpr double CentimetresPerMetre = 100;

inline SonoVector3D ToNative(const FVector& Vector)
{
	return {Vector.X, Vector.Y, Vector.Z};
}

inline SonoMatrix ToNative(const FTransform& Transform)
{
	return {ToNative(Transform.GetScaledAxis(EAxis::X)), ToNative(Transform.GetScaledAxis(EAxis::Y)),
		ToNative(Transform.GetScaledAxis(EAxis::Z)), ToNative(Transform.GetLocation())};
}

template <class NativeVector>
FVector ToVector(const NativeVector& Vector)
{
	return FVector(Vector.x, Vector.y, Vector.z);
}
}
