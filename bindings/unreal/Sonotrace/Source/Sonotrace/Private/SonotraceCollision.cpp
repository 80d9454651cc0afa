#include "SonotraceCollision.h"

#include "Chaos/HeightField.h"
#include "Components/SkeletalMeshComponent.h"
#include "LandscapeHeightfieldCollisionComponent.h"
#include "Materials/MaterialInterface.h"
#include "PhysicalMaterials/PhysicalMaterial.h"
#include "PhysicsEngine/BodyInstance.h"
#include "PhysicsEngine/BodySetup.h"
#include "SonotraceGeometryComponent.h"
#include "SonotraceMaterial.h"
#include "SonotraceSettings.h"

namespace Sonotrace
{
class FCollisionInspector
{
public:
	explicit FCollisionInspector(UPrimitiveComponent& InComponent) : Component(InComponent)
	{
		const USonotraceSettings& Settings = *GetDefault<USonotraceSettings>();
		bPreferTriangles = Settings.bPreferComplexCollision;
		RenderMaterialCount = Settings.bMatchRenderMaterialNames ? Component.GetNumMaterials() : 0;
		if (const USonotraceGeometryComponent* Override = FindGeometryOverride(Component))
		{
			OverrideMaterial = Override->Material;
			bAllowExclusion = Override->BlocksSound != ESonotraceChoice::Always;
			if (Override->UseComplexCollision != ESonotraceChoice::Automatic)
			{
				bPreferTriangles = Override->UseComplexCollision == ESonotraceChoice::Always;
			}
		}
	}

	FSonotraceCollision Inspect()
	{
		if (const ULandscapeHeightfieldCollisionComponent* Landscape = Cast<ULandscapeHeightfieldCollisionComponent>(&Component))
		{
			AddLandscape(*Landscape);
		}
		else if (const USkeletalMeshComponent* Skeletal = Cast<USkeletalMeshComponent>(&Component))
		{
			AddSkeletalBodies(*Skeletal);
		}
		else if (UBodySetup* Setup = Component.GetBodySetup())
		{
			AddBody(Component.BodyInstance, *Setup, INDEX_NONE);
		}
		if (Collision.Bodies.Num() == 0)
		{
			Collision.Exclusion = bExcludedByName ? ESonotraceExclusion::MaterialName : ESonotraceExclusion::NoShapes;
		}
		return MoveTemp(Collision);
	}

private:
	void AddLandscape(const ULandscapeHeightfieldCollisionComponent& Landscape)
	{
		FSonotraceCollisionBody Body;
		Body.ShapeType = ESonotraceShapeType::Heightfield;
		Body.Heightfield = Landscape.HeightfieldRef.IsValid() ? Landscape.HeightfieldRef->HeightfieldGeometry.GetReference() : nullptr;
		if (!Body.Heightfield || Body.Heightfield->GetNumCols() < 2 || Body.Heightfield->GetNumRows() < 2)
		{
			return;
		}
		bAllowExclusion = false;
		// A cell's material index is a byte, and SONO_HOLE is reserved.
		const int32 LayerCount = FMath::Min<int32>(Landscape.CookedPhysicalMaterials.Num(), SONO_HOLE - 1);
		for (int32 Layer = 0; Layer < LayerCount; ++Layer)
		{
			Body.Materials.Add(Select(Landscape.CookedPhysicalMaterials[Layer], nullptr, SONO_PRESET_SOIL));
		}
		Body.Materials.Add(Select(nullptr, nullptr, SONO_PRESET_SOIL));
		Collision.Bodies.Add(MoveTemp(Body));
	}

	void AddSkeletalBodies(const USkeletalMeshComponent& Skeletal)
	{
		for (int32 Index = 0; Index < Skeletal.Bodies.Num(); ++Index)
		{
			const FBodyInstance* Instance = Skeletal.Bodies[Index];
			UBodySetup* Setup = Instance ? Instance->GetBodySetup() : nullptr;
			// The engine misspells this member.
			if (Setup && Setup->CollisionReponse != EBodyCollisionResponse::BodyCollision_Disabled)
			{
				AddBody(*Instance, *Setup, Index);
			}
		}
	}

	void AddBody(const FBodyInstance& Instance, UBodySetup& Setup, int32 SkeletalBodyIndex)
	{
		const FKAggregateGeom& Shapes = Setup.AggGeom;
		const bool bHasSimple = Shapes.BoxElems.Num() + Shapes.SphereElems.Num() + Shapes.SphylElems.Num() + Shapes.ConvexElems.Num() > 0;
		const bool bHasTriangles = Setup.TriMeshGeometries.Num() > 0;
		FSonotraceCollisionBody Body;
		Body.Setup = &Setup;
		Body.SkeletalBodyIndex = SkeletalBodyIndex;
		// FBodyInstance's non-static material getters do not work for an instanced mesh: it never initialises its
		// BodyInstance, so they find neither the component nor the body setup.
		if (bHasTriangles && (!bHasSimple || bPreferTriangles || Setup.GetCollisionTraceFlag() == CTF_UseComplexAsSimple))
		{
			TArray<UPhysicalMaterial*> PhysicalMaterials;
			FBodyInstance::GetComplexPhysicalMaterials(&Instance, &Component, PhysicalMaterials);
			Body.ShapeType = ESonotraceShapeType::Triangles;
			Body.Materials = SelectForEachSlot(PhysicalMaterials);
		}
		else if (bHasSimple)
		{
			const UPhysicalMaterial* PhysicalMaterial = FBodyInstance::GetSimplePhysicalMaterial(&Instance, &Component, &Setup);
			Body.Materials.Add(Select(PhysicalMaterial, GetMainRenderMaterial(), SONO_PRESET_GENERIC));
		}
		if (Body.Materials.ContainsByPredicate([](const FSonotraceMaterialSelection& Material) { return !Material.IsExcluded(); }))
		{
			Collision.Bodies.Add(MoveTemp(Body));
		}
		else if (Body.Materials.Num() > 0)
		{
			bExcludedByName = true;
		}
	}

	TArray<FSonotraceMaterialSelection> SelectForEachSlot(const TArray<UPhysicalMaterial*>& PhysicalMaterials) const
	{
		// With a physical material override, the engine returns one element for all slots.
		const UPhysicalMaterial* FirstPhysicalMaterial = PhysicalMaterials.Num() > 0 ? PhysicalMaterials[0] : nullptr;
		TArray<FSonotraceMaterialSelection> Materials;
		for (int32 Slot = 0; Slot < FMath::Max3(1, PhysicalMaterials.Num(), RenderMaterialCount); ++Slot)
		{
			const UPhysicalMaterial* PhysicalMaterial = PhysicalMaterials.IsValidIndex(Slot) ? PhysicalMaterials[Slot] : FirstPhysicalMaterial;
			Materials.Add(Select(PhysicalMaterial, GetRenderMaterial(Slot), SONO_PRESET_GENERIC));
		}
		return Materials;
	}

	const UMaterialInterface* GetRenderMaterial(int32 Slot) const
	{
		return Slot < RenderMaterialCount ? Component.GetMaterial(Slot) : nullptr;
	}

	/** Simple collision has one material. One decal slot must not exclude the whole mesh, so it is skipped. */
	const UMaterialInterface* GetMainRenderMaterial() const
	{
		int32 Slot = 0;
		while (Slot + 1 < RenderMaterialCount && HasExcludedName(GetRenderMaterial(Slot)))
		{
			++Slot;
		}
		return GetRenderMaterial(Slot);
	}

	FSonotraceMaterialSelection Select(const UPhysicalMaterial* PhysicalMaterial, const UObject* RenderMaterial, SonoPreset FallbackPreset) const
	{
		if (OverrideMaterial)
		{
			return {ESonotraceMaterialSource::GeometryComponent, nullptr, OverrideMaterial};
		}
		return SelectMaterial(PhysicalMaterial, RenderMaterial, FallbackPreset, bAllowExclusion);
	}

	UPrimitiveComponent& Component;
	const USonotraceMaterial* OverrideMaterial = nullptr;
	int32 RenderMaterialCount = 0;
	bool bPreferTriangles = false;
	bool bAllowExclusion = true;
	bool bExcludedByName = false;
	FSonotraceCollision Collision;
};

FSonotraceCollision InspectCollision(UPrimitiveComponent& Component)
{
	const ESonotraceExclusion Exclusion = GetExclusion(Component);
	return Exclusion == ESonotraceExclusion::None ? FCollisionInspector(Component).Inspect() : FSonotraceCollision{Exclusion, {}};
}
}
