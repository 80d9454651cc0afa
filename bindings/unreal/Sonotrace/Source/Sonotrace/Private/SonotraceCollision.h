// Determines which collision of a component is imported, and with which materials. The import and the editor tools
// both use it, so they cannot disagree.
#pragma once

#include "CoreMinimal.h"
#include "SonotraceGeometryFilter.h"
#include "SonotraceMaterialRules.h"

class UBodySetup;

namespace Chaos
{
class FHeightField;
}

enum class ESonotraceShapeType : uint8
{
	Simple,
	Triangles,
	Heightfield,
};

/** The collision of one rigid body. */
struct FSonotraceCollisionBody
{
	ESonotraceShapeType ShapeType = ESonotraceShapeType::Simple;
	/** Exactly one of these is set. */
	const UBodySetup* Setup = nullptr;
	const Chaos::FHeightField* Heightfield = nullptr;
	/** The index in USkeletalMeshComponent::Bodies, or INDEX_NONE. */
	int32 SkeletalBodyIndex = INDEX_NONE;
	/** Never empty. Triangles have one for each material slot. A heightfield has one for each layer, then its default. */
	TArray<FSonotraceMaterialSelection> Materials;
};

struct FSonotraceCollision
{
	ESonotraceExclusion Exclusion = ESonotraceExclusion::None;
	/** Empty if and only if the component is excluded. */
	TArray<FSonotraceCollisionBody> Bodies;
};

namespace Sonotrace
{
FSonotraceCollision InspectCollision(UPrimitiveComponent& Component);
}
