#include "SonotraceGeometrySync.h"

#include "Components/InstancedStaticMeshComponent.h"
#include "Components/SkeletalMeshComponent.h"
#include "HAL/PlatformTime.h"
#include "LandscapeHeightfieldCollisionComponent.h"
#include "SonotraceNativeLibrary.h"
#include "SonotraceSubsystem.h"
#include "UObject/UObjectIterator.h"

namespace Sonotrace::GeometrySync
{
/** For each of the movable and the static poll queues. */
constexpr int32 PolledComponentsPerFrame = 64;
constexpr int32 PolledInstancedMeshesPerFrame = 8;
/** In total, divided among the polled meshes. */
constexpr int32 PolledInstancesPerFrame = 512;

/** Returns false if the body must not block sound at present. */
static bool GetBodyTransform(const UPrimitiveComponent& Component, int32 SkeletalBodyIndex, FTransform& OutTransform)
{
	if (const USkeletalMeshComponent* Skeletal = Cast<USkeletalMeshComponent>(&Component))
	{
		// Hiding a bone sets its scale to zero, and can terminate its body.
		const FBodyInstance* Body = Skeletal->Bodies.IsValidIndex(SkeletalBodyIndex) ? Skeletal->Bodies[SkeletalBodyIndex] : nullptr;
		if (!Body || !Body->IsValidBodyInstance())
		{
			return false;
		}
		OutTransform = Skeletal->GetBoneTransform(Body->InstanceBoneIndex);
		return !OutTransform.GetScale3D().IsNearlyZero();
	}
	OutTransform = Component.GetComponentTransform();
	if (Cast<ULandscapeHeightfieldCollisionComponent>(&Component))
	{
		// The heightfield already includes the scale.
		OutTransform.SetScale3D(FVector::OneVector);
	}
	return true;
}
}

bool FSonotraceGeometrySync::FEntry::IsOutdated(const UPrimitiveComponent& Current) const
{
	const bool bPassesFilter = Sonotrace::GetExclusion(Current) == ESonotraceExclusion::None;
	return bNeedsImport || bPassedFilter != bPassesFilter || (Geometry && bSimulatedPhysics != Current.IsSimulatingPhysics());
}

UPrimitiveComponent* FSonotraceGeometrySync::FEntry::GetImportedComponent() const
{
	return Geometry && !bNeedsImport ? Component.Get() : nullptr;
}

FSonotraceGeometrySync::FSonotraceGeometrySync(USonotraceSubsystem& InSubsystem, sono::WorldRef World, FSonotraceMaterialCache& MaterialCache)
	: Subsystem(InSubsystem), ShapeConverter(World, MaterialCache)
{
	// Spawning, streaming and changing a mesh all broadcast these two delegates.
	UActorComponent::GlobalCreatePhysicsDelegate.AddRaw(this, &FSonotraceGeometrySync::QueueImport);
	UActorComponent::GlobalDestroyPhysicsDelegate.AddRaw(this, &FSonotraceGeometrySync::QueueImport);
	FInstancedStaticMeshDelegates::OnInstanceIndexUpdated.AddRaw(this, &FSonotraceGeometrySync::OnInstanceIndexUpdated);
	for (TObjectIterator<UPrimitiveComponent> Component; Component; ++Component)
	{
		QueueImport(*Component);
	}
}

FSonotraceGeometrySync::~FSonotraceGeometrySync()
{
	UActorComponent::GlobalCreatePhysicsDelegate.RemoveAll(this);
	UActorComponent::GlobalDestroyPhysicsDelegate.RemoveAll(this);
	FInstancedStaticMeshDelegates::OnInstanceIndexUpdated.RemoveAll(this);
	for (const auto& Entry : Entries)
	{
		Unsubscribe(Entry.Value);
	}
}

void FSonotraceGeometrySync::Update(const FVector& ListenerLocation, double BudgetSeconds)
{
	// Movement is not budgeted: a door must not lag, and the engine has already paid more for each move.
	for (const uint32 ComponentId : MovedIds)
	{
		ApplyMovement(ComponentId);
	}
	MovedIds.Reset();
	for (const uint32 ComponentId : SkeletalIds)
	{
		ApplyMovement(ComponentId);
	}

	const double StartSeconds = FPlatformTime::Seconds();
	const bool bUnlimited = BudgetSeconds <= 0 || bOriginShifted;
	bOriginShifted = false;
	const auto IsWithinBudget = [=](double Fraction) { return bUnlimited || FPlatformTime::Seconds() - StartSeconds < Fraction * BudgetSeconds; };
	PollComponents(MovablePollQueue);
	PollComponents(StaticPollQueue);
	PollInstances();
	ImportQueue.SetListenerLocation(ListenerLocation);

	// Each queue gets one item and half of the budget, so that neither starves. Then either can use the remainder.
	while (ProcessNextImport() && IsWithinBudget(0.5))
	{
	}
	while (ProcessNextInstanceSlice() && IsWithinBudget(1))
	{
	}
	while (IsWithinBudget(1) && (ProcessNextImport() || ProcessNextInstanceSlice()))
	{
	}
}

void FSonotraceGeometrySync::QueueImport(UActorComponent* Component)
{
	UPrimitiveComponent* Primitive = Cast<UPrimitiveComponent>(Component);
	if (!Primitive || !Primitive->IsPhysicsStateCreated() || Primitive->GetWorld() != Subsystem.GetWorld())
	{
		return;
	}
	FEntry& Entry = Entries.FindOrAdd(Primitive->GetUniqueID());
	Entry.Component = Primitive;
	Entry.bNeedsImport = true;
	AddToImportQueue(Primitive->GetUniqueID(), Entry, Primitive->Bounds.GetBox());
}

void FSonotraceGeometrySync::QueueFilterCheck(const UPrimitiveComponent& Component)
{
	if (FEntry* Entry = Entries.Find(Component.GetUniqueID()))
	{
		AddToImportQueue(Component.GetUniqueID(), *Entry, Component.Bounds.GetBox());
	}
}

void FSonotraceGeometrySync::HandleOriginShift()
{
	bOriginShifted = true;
	for (const auto& Entry : Entries)
	{
		MovedIds.Add(Entry.Key);
	}
}

int32 FSonotraceGeometrySync::GetPendingCount() const
{
	int32 Count = ImportQueue.Num() + static_cast<int32>(RetiredBodies.size());
	for (const uint32 ComponentId : InstanceQueue)
	{
		const FEntry* Entry = Entries.Find(ComponentId);
		const UInstancedStaticMeshComponent* Instanced = Entry ? Cast<UInstancedStaticMeshComponent>(Entry->GetImportedComponent()) : nullptr;
		Count += Instanced && Entry->Geometry->Instances->IsImporting(*Instanced) ? 1 : 0;
	}
	return Count;
}

const UPrimitiveComponent* FSonotraceGeometrySync::FindComponent(uint64 UserId) const
{
	const FEntry* Entry = Entries.Find(static_cast<uint32>(UserId));
	return Entry ? Entry->Component.Get() : nullptr;
}

void FSonotraceGeometrySync::OnTransformUpdated(USceneComponent* Component, EUpdateTransformFlags, ETeleportType)
{
	MovedIds.Add(Component->GetUniqueID());
}

void FSonotraceGeometrySync::OnInstanceIndexUpdated(UInstancedStaticMeshComponent* Component, FSonotraceInstanceSync::FIndexUpdates Updates)
{
	FEntry* Entry = Entries.Find(Component->GetUniqueID());
	if (Entry && Entry->GetImportedComponent() == Component)
	{
		Entry->Geometry->Instances->ApplyIndexUpdates(Updates);
		AddToInstanceQueue(*Entry, *Component);
	}
}

/** The engine has no event for hiding a component, attaching it to a character or enabling its physics simulation. */
void FSonotraceGeometrySync::PollComponents(FSonotracePollQueue& Queue)
{
	Queue.VisitNext(Sonotrace::GeometrySync::PolledComponentsPerFrame, [this](uint32 ComponentId, uint64 Serial)
	{
		FEntry* Entry = Entries.Find(ComponentId);
		if (!Entry || Entry->PollSerial != Serial)
		{
			return false;
		}
		const UPrimitiveComponent* Component = Entry->Component.Get();
		if (!Component || !Component->IsPhysicsStateCreated() || Entry->IsOutdated(*Component))
		{
			AddToImportQueue(ComponentId, *Entry, Component ? Component->Bounds.GetBox() : FBox(ForceInit));
		}
		return true;
	});
}

/** The engine has no event for moving one instance. */
void FSonotraceGeometrySync::PollInstances()
{
	using namespace Sonotrace::GeometrySync;
	const int32 MeshCount = FMath::Min(PolledInstancedMeshesPerFrame, InstancePollQueue.Num());
	InstancePollQueue.VisitNext(MeshCount, [this, MeshCount](uint32 ComponentId, uint64 Serial)
	{
		FEntry* Entry = Entries.Find(ComponentId);
		const UInstancedStaticMeshComponent* Instanced = Entry ? Cast<UInstancedStaticMeshComponent>(Entry->GetImportedComponent()) : nullptr;
		if (!Instanced || Entry->PollSerial != Serial)
		{
			return false;
		}
		Entry->Geometry->Instances->PollInstances(*Instanced, PolledInstancesPerFrame / MeshCount);
		AddToInstanceQueue(*Entry, *Instanced);
		return true;
	});
}

void FSonotraceGeometrySync::ApplyMovement(uint32 ComponentId)
{
	FEntry* Entry = Entries.Find(ComponentId);
	const UPrimitiveComponent* Component = Entry ? Entry->GetImportedComponent() : nullptr;
	if (!Component)
	{
		return;
	}
	if (const UInstancedStaticMeshComponent* Instanced = Cast<UInstancedStaticMeshComponent>(Component))
	{
		// The first slice is immediate, so that a small instanced mesh moves as promptly as any other component.
		Entry->Geometry->Instances->RequestFullScan();
		Entry->Geometry->Instances->SyncSlice(*Instanced);
		AddToInstanceQueue(*Entry, *Instanced);
		return;
	}
	for (FBody& Body : Entry->Geometry->Bodies)
	{
		FTransform Transform;
		if (Sonotrace::GeometrySync::GetBodyTransform(*Component, Body.SkeletalBodyIndex, Transform))
		{
			Sonotrace::CheckResult(Body.Native.set_instance(0, Sonotrace::ToNative(Transform)), Component);
		}
		else
		{
			Body.Native.clear_instance(0);
		}
	}
}

bool FSonotraceGeometrySync::ProcessNextImport()
{
	if (ImportQueue.Num() == 0)
	{
		return false;
	}
	const uint32 ComponentId = ImportQueue.PopNearest();
	FEntry& Entry = Entries.FindChecked(ComponentId);
	Entry.bInImportQueue = false;
	UPrimitiveComponent* Component = Entry.Component.Get();
	if (!Component || !Component->IsPhysicsStateCreated())
	{
		Unsubscribe(Entry);
		SetGeometry(Entry, nullptr);
		SkeletalIds.Remove(ComponentId);
		Entries.Remove(ComponentId);
	}
	else if (Entry.IsOutdated(*Component))
	{
		ImportComponent(Entry, *Component);
	}
	return true;
}

bool FSonotraceGeometrySync::ProcessNextInstanceSlice()
{
	if (!RetiredBodies.empty())
	{
		sono::Body& Body = RetiredBodies.back();
		Body.truncate_instances(Body.instance_count() - std::min<size_t>(Body.instance_count(), FSonotraceInstanceSync::SliceSize));
		if (Body.instance_count() == 0)
		{
			RetiredBodies.pop_back();
		}
		return true;
	}
	if (InstanceQueue.empty())
	{
		return false;
	}
	FEntry* Entry = Entries.Find(InstanceQueue.front());
	InstanceQueue.pop_front();
	if (!Entry)
	{
		return true;
	}
	Entry->bInInstanceQueue = false;
	if (const UInstancedStaticMeshComponent* Instanced = Cast<UInstancedStaticMeshComponent>(Entry->GetImportedComponent()))
	{
		Entry->Geometry->Instances->SyncSlice(*Instanced);
		AddToInstanceQueue(*Entry, *Instanced);
	}
	return true;
}

void FSonotraceGeometrySync::ImportComponent(FEntry& Entry, UPrimitiveComponent& Component)
{
	const uint32 ComponentId = Component.GetUniqueID();
	const FSonotraceCollision Collision = Sonotrace::InspectCollision(Component);
	Entry.bNeedsImport = false;
	Entry.bPassedFilter = Sonotrace::GetExclusion(Component) == ESonotraceExclusion::None;
	Entry.bSimulatedPhysics = Component.IsSimulatingPhysics();
	Entry.PollSerial = ++LastPollSerial;
	const bool bMovable = Component.Mobility == EComponentMobility::Movable;
	(bMovable ? MovablePollQueue : StaticPollQueue).Add(ComponentId, Entry.PollSerial);
	Unsubscribe(Entry);
	Component.OnComponentCollisionSettingsChangedEvent.AddUniqueDynamic(&Subsystem, &USonotraceSubsystem::OnCollisionChanged);
	SkeletalIds.Remove(ComponentId);
	if (Collision.Exclusion != ESonotraceExclusion::None)
	{
		SetGeometry(Entry, nullptr);
		return;
	}

	// The old geometry is released after the new is converted, so that their shared meshes are not built again.
	TUniquePtr<FGeometry> Geometry = MakeUnique<FGeometry>();
	for (const FSonotraceCollisionBody& Body : Collision.Bodies)
	{
		Geometry->Bodies.push_back({ShapeConverter.ConvertBody(Component, Body), Body.SkeletalBodyIndex});
	}
	SetGeometry(Entry, MoveTemp(Geometry));
	Component.TransformUpdated.AddRaw(this, &FSonotraceGeometrySync::OnTransformUpdated);
	if (const UInstancedStaticMeshComponent* Instanced = Cast<UInstancedStaticMeshComponent>(&Component))
	{
		Entry.Geometry->Instances = MakeUnique<FSonotraceInstanceSync>(Entry.Geometry->Bodies[0].Native);
		Entry.Geometry->Instances->SyncSlice(*Instanced);
		AddToInstanceQueue(Entry, *Instanced);
		if (bMovable)
		{
			InstancePollQueue.Add(ComponentId, Entry.PollSerial);
		}
		return;
	}
	if (Cast<USkeletalMeshComponent>(&Component))
	{
		SkeletalIds.Add(ComponentId);
	}
	ApplyMovement(ComponentId);
}

void FSonotraceGeometrySync::SetGeometry(FEntry& Entry, TUniquePtr<FGeometry> Geometry)
{
	if (Entry.Geometry && static_cast<int32>(Entry.Geometry->Bodies[0].Native.instance_count()) > FSonotraceInstanceSync::SliceSize)
	{
		RetiredBodies.push_back(MoveTemp(Entry.Geometry->Bodies[0].Native));
	}
	Entry.Geometry = MoveTemp(Geometry);
}

void FSonotraceGeometrySync::AddToImportQueue(uint32 ComponentId, FEntry& Entry, const FBox& Bounds)
{
	if (!Entry.bInImportQueue)
	{
		Entry.bInImportQueue = true;
		ImportQueue.Push(ComponentId, Bounds);
	}
}

void FSonotraceGeometrySync::AddToInstanceQueue(FEntry& Entry, const UInstancedStaticMeshComponent& Component)
{
	if (!Entry.bInInstanceQueue && Entry.Geometry->Instances->HasPendingWork(Component))
	{
		Entry.bInInstanceQueue = true;
		InstanceQueue.push_back(Component.GetUniqueID());
	}
}

void FSonotraceGeometrySync::Unsubscribe(const FEntry& Entry)
{
	// A component that awaits garbage collection can still be moved, and must not call this object then.
	if (UPrimitiveComponent* Component = Entry.Component.Get(true))
	{
		Component->TransformUpdated.RemoveAll(this);
		Component->OnComponentCollisionSettingsChangedEvent.RemoveDynamic(&Subsystem, &USonotraceSubsystem::OnCollisionChanged);
	}
}
