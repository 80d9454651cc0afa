#pragma once

#include "CoreMinimal.h"
#include "InstancedStaticMeshDelegates.h"
#include "SonotraceNative.h"

class UInstancedStaticMeshComponent;

/** Keeps a body's instances equal to those of an instanced mesh, index for index, in slices of bounded size. */
class FSonotraceInstanceSync
{
public:
	using FIndexUpdates = TArrayView<const FInstancedStaticMeshDelegates::FInstanceIndexUpdateData>;

	/** The number of instances that are read or destroyed between two checks of the time budget. */
	static constexpr int32 SliceSize = 64;

	/** `InBody` must outlive this object. */
	explicit FSonotraceInstanceSync(sono::Body& InBody) : Body(InBody) {}

	/** Mirrors the engine's renumbering, so that instances which only change their index are not read or moved. */
	void ApplyIndexUpdates(FIndexUpdates Updates);
	/** Makes the following slices read every instance once. */
	void RequestFullScan() { ScanRemainingCount = MAX_int32; }
	/** Reads the next `MaxCount` instances, and requests a full scan if any has moved. */
	void PollInstances(const UInstancedStaticMeshComponent& Component, int32 MaxCount);
	void SyncSlice(const UInstancedStaticMeshComponent& Component);

	/** Returns whether instances remain to be created or destroyed. */
	bool IsImporting(const UInstancedStaticMeshComponent& Component) const;
	bool HasPendingWork(const UInstancedStaticMeshComponent& Component) const { return ScanRemainingCount > 0 || IsImporting(Component); }

private:
	/** Returns whether any of the instances differed from the body's. */
	bool SyncRange(const UInstancedStaticMeshComponent& Component, int32 BeginIndex, int32 EndIndex);
	/** Syncs up to `MaxCount` instances at the cursor, and returns how many. */
	int32 AdvanceScan(const UInstancedStaticMeshComponent& Component, int32 MaxCount);

	sono::Body& Body;
	/** Instances from this index on have not been read since they were added. */
	int32 ImportedCount = 0;
	/** The scan wraps around and never restarts, so that continuous changes cannot starve the last instances. */
	int32 ScanCursor = 0;
	int32 ScanRemainingCount = 0;
	bool bMovedSinceLastPoll = false;
};
