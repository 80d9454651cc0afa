#pragma once

#include "CoreMinimal.h"
#include "Components/SceneComponent.h"
#include "SonotraceImportQueue.h"
#include "SonotraceInstanceSync.h"
#include "SonotracePollQueue.h"
#include "SonotraceShapeConverter.h"

THIRD_PARTY_INCLUDES_START
#include <deque>
THIRD_PARTY_INCLUDES_END

class USonotraceSubsystem;

/** Keeps the library's geometry equal to a world's collision. Engine events queue work, which Update performs. */
class FSonotraceGeometrySync
{
public:
	FSonotraceGeometrySync(USonotraceSubsystem& InSubsystem, sono::WorldRef World, FSonotraceMaterialCache& MaterialCache);
	~FSonotraceGeometrySync();
	UE_NONCOPYABLE(FSonotraceGeometrySync);

	/**
	 * Applies all movement. Then imports and removes geometry, nearest to `ListenerLocation` first, until
	 * `BudgetSeconds` have elapsed. A budget of 0 is unlimited.
	 */
	void Update(const FVector& ListenerLocation, double BudgetSeconds);

	/** Queues the component to be converted again. */
	void QueueImport(UActorComponent* Component);
	/** Queues the component to be converted again only if the filter's result has changed. */
	void QueueFilterCheck(const UPrimitiveComponent& Component);
	/** Makes the next update move all geometry, regardless of its budget. */
	void HandleOriginShift();

	/** Returns the number of components whose geometry is not yet completely imported or removed. */
	int32 GetPendingCount() const;
	/** `UserId` is the `user_id` of a geometry instance. */
	const UPrimitiveComponent* FindComponent(uint64 UserId) const;

private:
	struct FBody
	{
		sono::Body Native;
		int32 SkeletalBodyIndex;
	};

	struct FGeometry
	{
		std::vector<FBody> Bodies;
		/** Only for an instanced mesh, which has one body. */
		TUniquePtr<FSonotraceInstanceSync> Instances;
	};

	struct FEntry
	{
		TWeakObjectPtr<UPrimitiveComponent> Component;
		/** Null unless the component blocks sound. TMap relocates elements bitwise, which std::vector does not allow. */
		TUniquePtr<FGeometry> Geometry;
		/** Identifies this entry's items in the poll queues. 0 before the first import. */
		uint64 PollSerial = 0;
		bool bNeedsImport = true;
		bool bInImportQueue = false;
		bool bInInstanceQueue = false;
		/** The component's state at the last import. */
		bool bPassedFilter = false;
		bool bSimulatedPhysics = false;

		bool IsOutdated(const UPrimitiveComponent& Current) const;
		/** Returns null unless `Geometry` exists and was converted from the component's current physics state. */
		UPrimitiveComponent* GetImportedComponent() const;
	};

	void OnTransformUpdated(USceneComponent* Component, EUpdateTransformFlags Flags, ETeleportType Teleport);
	void OnInstanceIndexUpdated(UInstancedStaticMeshComponent* Component, FSonotraceInstanceSync::FIndexUpdates Updates);

	void PollComponents(FSonotracePollQueue& Queue);
	void PollInstances();
	void ApplyMovement(uint32 ComponentId);
	/** These return false if their queue was empty. */
	bool ProcessNextImport();
	bool ProcessNextInstanceSlice();

	void ImportComponent(FEntry& Entry, UPrimitiveComponent& Component);
	void SetGeometry(FEntry& Entry, TUniquePtr<FGeometry> Geometry);
	void AddToImportQueue(uint32 ComponentId, FEntry& Entry, const FBox& Bounds);
	void AddToInstanceQueue(FEntry& Entry, const UInstancedStaticMeshComponent& Component);
	void Unsubscribe(const FEntry& Entry);

	USonotraceSubsystem& Subsystem;
	FSonotraceShapeConverter ShapeConverter;
	/** Every component that has a physics state, by its unique ID. */
	TMap<uint32, FEntry> Entries;
	TSet<uint32> MovedIds;
	/** Bones move with no event, so these are read in every frame. */
	TSet<uint32> SkeletalIds;
	FSonotraceImportQueue ImportQueue;
	/** Instanced meshes with pending slices. */
	std::deque<uint32> InstanceQueue;
	/** Bodies of removed instanced meshes, which are destroyed slice by slice. */
	std::vector<sono::Body> RetiredBodies;
	FSonotracePollQueue MovablePollQueue;
	FSonotracePollQueue StaticPollQueue;
	FSonotracePollQueue InstancePollQueue;
	uint64 LastPollSerial = 0;
	bool bOriginShifted = false;
};
