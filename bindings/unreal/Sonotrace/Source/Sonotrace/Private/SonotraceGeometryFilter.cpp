#include "SonotraceGeometryFilter.h"

#include "Components/InstancedStaticMeshComponent.h"
#include "Components/SkinnedMeshComponent.h"
#include "GameFramework/Character.h"
#include "LandscapeHeightfieldCollisionComponent.h"
#include "SonotraceGeometryComponent.h"
#include "SonotraceSettings.h"

namespace Sonotrace
{
/** Returns whether the component's actor is a character or is attached to one. */
static bool BelongsToCharacter(const UPrimitiveComponent& Component)
{
	const AActor* Actor = Component.GetOwner();
	while (Actor && !Cast<ACharacter>(Actor))
	{
		Actor = Actor->GetAttachParentActor();
	}
	return Actor != nullptr;
}

static bool IsHiddenInGame(const UPrimitiveComponent& Component)
{
	// A landscape's collision components are never visible: other components render it.
	const bool bRendered = Component.IsVisible() || Cast<ULandscapeHeightfieldCollisionComponent>(&Component);
	return !bRendered || (Component.GetOwner() && Component.GetOwner()->IsHidden());
}

const USonotraceGeometryComponent* FindGeometryOverride(const UPrimitiveComponent& Component)
{
	// BSP belongs to a level, not to an actor.
	const AActor* Actor = Component.GetOwner();
	return Actor ? Actor->FindComponentByClass<USonotraceGeometryComponent>() : nullptr;
}

ESonotraceExclusion GetExclusion(const UPrimitiveComponent& Component)
{
	if (Component.GetCollisionEnabled() == ECollisionEnabled::NoCollision)
	{
		return ESonotraceExclusion::CollisionDisabled;
	}
	if (!Component.IsPhysicsStateCreated())
	{
		return ESonotraceExclusion::NoPhysicsState;
	}
	const USonotraceGeometryComponent* Override = FindGeometryOverride(Component);
	if (Override && Override->BlocksSound != ESonotraceChoice::Automatic)
	{
		return Override->BlocksSound == ESonotraceChoice::Always ? ESonotraceExclusion::None : ESonotraceExclusion::GeometryComponent;
	}
	const USonotraceSettings& Settings = *GetDefault<USonotraceSettings>();
	if (BelongsToCharacter(Component))
	{
		return ESonotraceExclusion::Character;
	}
	if (Cast<USkinnedMeshComponent>(&Component) && !Settings.bIncludeSkeletalMeshes)
	{
		return ESonotraceExclusion::SkeletalMesh;
	}
	if (Component.GetCollisionResponseToChannel(Settings.Channel) != ECR_Block)
	{
		return ESonotraceExclusion::ChannelNotBlocked;
	}
	if (Settings.IgnoredObjectTypes.Contains(TEnumAsByte<ECollisionChannel>(Component.GetCollisionObjectType())))
	{
		return ESonotraceExclusion::IgnoredObjectType;
	}
	return IsHiddenInGame(Component) ? ESonotraceExclusion::Hidden : ESonotraceExclusion::None;
}

uint64 GetOwnerId(const AActor* Actor)
{
	return Actor ? static_cast<uint64>(Actor->GetUniqueID()) + 1 : 0;
}

bool IsSmallOccluder(const AActor* Actor)
{
	FBox Bounds(ForceInit);
	for (const UPrimitiveComponent* Component : TInlineComponentArray<UPrimitiveComponent*>(Actor))
	{
		const UInstancedStaticMeshComponent* Instanced = Cast<UInstancedStaticMeshComponent>(Component);
		if (GetExclusion(*Component) == ESonotraceExclusion::None && (!Instanced || Instanced->GetInstanceCount() > 0))
		{
			Bounds += Component->Bounds.GetBox();
		}
	}
	return Bounds.IsValid && Bounds.GetSize().GetMax() <= CentimetresPerMetre * GetDefault<USonotraceSettings>()->LargestSoundSourceMetres;
}
}
