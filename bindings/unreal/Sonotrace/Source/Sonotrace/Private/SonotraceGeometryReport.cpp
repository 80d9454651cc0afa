#include "SonotraceGeometryReport.h"

#include "Components/SkinnedMeshComponent.h"
#include "Engine/World.h"
#include "SonotraceCollision.h"
#include "SonotraceMaterial.h"
#include "UObject/UObjectIterator.h"

namespace Sonotrace
{
static const TCHAR* DescribeExclusion(ESonotraceExclusion Exclusion)
{
	switch (Exclusion)
	{
	case ESonotraceExclusion::None:
		break;
	case ESonotraceExclusion::CollisionDisabled:
		return TEXT("its collision is disabled");
	case ESonotraceExclusion::NoPhysicsState:
		return TEXT("it has no physics state");
	case ESonotraceExclusion::GeometryComponent:
		return TEXT("Blocks Sound is Never on its Sonotrace Geometry component");
	case ESonotraceExclusion::SkeletalMesh:
		return TEXT("it is a skeletal mesh, and Include Skeletal Meshes is off");
	case ESonotraceExclusion::ChannelNotBlocked:
		return TEXT("it does not block the Channel in Sonotrace's settings");
	case ESonotraceExclusion::IgnoredObjectType:
		return TEXT("its object type is in Ignored Object Types");
	case ESonotraceExclusion::Hidden:
		return TEXT("it is hidden in game");
	case ESonotraceExclusion::Character:
		return TEXT("it belongs to a character or is attached to one");
	case ESonotraceExclusion::NoShapes:
		return TEXT("it has no box, sphere, capsule, convex, triangle or landscape collision");
	case ESonotraceExclusion::MaterialName:
		return TEXT("its material's name denotes a decal or a sky box");
	}
	return TEXT("");
}

static const TCHAR* DescribeShapeType(ESonotraceShapeType Type)
{
	return Type == ESonotraceShapeType::Simple ? TEXT("simple collision") : Type == ESonotraceShapeType::Triangles ? TEXT("complex collision") : TEXT("landscape");
}

static FString DescribeMaterial(const FSonotraceMaterialSelection& Selection)
{
	const FString Name = Selection.Asset ? Selection.Asset->GetName() : FString(UTF8_TO_TCHAR(sono_material_preset_name(Selection.Preset)));
	const FString SourceName = GetNameSafe(Selection.SourceAsset);
	switch (Selection.Source)
	{
	case ESonotraceMaterialSource::GeometryComponent:
		return FString::Printf(TEXT("%s (Sonotrace Geometry component)"), *Name);
	case ESonotraceMaterialSource::SettingsMap:
		return FString::Printf(TEXT("%s (mapped from %s)"), *Name, *SourceName);
	case ESonotraceMaterialSource::AssetName:
		return FString::Printf(TEXT("%s (name of %s)"), *Name, *SourceName);
	case ESonotraceMaterialSource::ExcludedByName:
		return FString::Printf(TEXT("without the faces of %s"), *SourceName);
	case ESonotraceMaterialSource::Default:
		break;
	}
	return FString::Printf(TEXT("%s (default)"), *Name);
}

static FString DescribeCollision(const FSonotraceCollision& Collision)
{
	if (Collision.Exclusion != ESonotraceExclusion::None)
	{
		return FString::Printf(TEXT("excluded: %s"), DescribeExclusion(Collision.Exclusion));
	}
	TArray<FString> Materials;
	for (const FSonotraceCollisionBody& Body : Collision.Bodies)
	{
		for (const FSonotraceMaterialSelection& Selection : Body.Materials)
		{
			Materials.AddUnique(DescribeMaterial(Selection));
		}
	}
	return FString::Printf(TEXT("%s: %s"), DescribeShapeType(Collision.Bodies[0].ShapeType), *FString::Join(Materials, TEXT(", ")));
}

/** Returns false for sprites, arrows, particles and editor helpers, which nobody expects to block sound. */
static bool IsPossibleOccluder(UPrimitiveComponent& Component)
{
	return !Component.IsEditorOnly() && (Component.IsPhysicsStateCreated() || Cast<USkinnedMeshComponent>(&Component) || Component.GetBodySetup());
}

TArray<FSonotraceGeometryReportRow> MakeGeometryReport(const UWorld& World, const FVector& Centre, double RangeCentimetres)
{
	TArray<FSonotraceGeometryReportRow> Rows;
	for (TObjectIterator<UPrimitiveComponent> Iterator; Iterator; ++Iterator)
	{
		UPrimitiveComponent& Component = **Iterator;
		if (!Component.IsRegistered() || Component.GetWorld() != &World
			|| FMath::Sqrt(Component.Bounds.GetBox().ComputeSquaredDistanceToPoint(Centre)) > RangeCentimetres)
		{
			continue;
		}
		const FSonotraceCollision Collision = InspectCollision(Component);
		const bool bBlocksSound = Collision.Exclusion == ESonotraceExclusion::None;
		if (bBlocksSound || IsPossibleOccluder(Component))
		{
			Rows.Add(FSonotraceGeometryReportRow{&Component, bBlocksSound, DescribeCollision(Collision)});
		}
	}
	return Rows;
}
}
