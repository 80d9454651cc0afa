#include "SonotraceInstanceSync.h"

#include "Components/InstancedStaticMeshComponent.h"
#include "SonotraceNativeLibrary.h"

void FSonotraceInstanceSync::ApplyIndexUpdates(FIndexUpdates Updates)
{
	using EUpdateType = FInstancedStaticMeshDelegates::EInstanceIndexUpdateType;
	for (const auto& Update : Updates)
	{
		switch (Update.Type)
		{
		case EUpdateType::Added:
			ImportedCount = FMath::Min(ImportedCount, Update.Index);
			break;
		case EUpdateType::Removed:
			Body.clear_instance(static_cast<size_t>(Update.Index));
			break;
		case EUpdateType::Relocated:
			Body.relocate_instance(static_cast<size_t>(Update.OldIndex), static_cast<size_t>(Update.Index));
			if (Update.OldIndex >= ImportedCount)
			{
				ImportedCount = FMath::Min(ImportedCount, Update.Index);
			}
			break;
		default:
			// Cleared or Destroyed. Games often add the same instances again, so their geometry is kept until the next slice.
			ImportedCount = 0;
			break;
		}
	}
	for (const auto& Update : Updates)
	{
		// If no relocation filled the index, the instances from there on must be read again.
		if (Update.Type == EUpdateType::Removed && !Body.has_instance(static_cast<size_t>(Update.Index)))
		{
			ImportedCount = FMath::Min(ImportedCount, Update.Index);
		}
	}
	// A relocation may have moved an instance behind the cursor.
	if (ScanRemainingCount > 0)
	{
		RequestFullScan();
	}
}

void FSonotraceInstanceSync::PollInstances(const UInstancedStaticMeshComponent& Component, int32 MaxCount)
{
	// An instance that moved in the last scan is probably animated, so polling alone would update it too rarely.
	const bool bMovedBefore = bMovedSinceLastPoll;
	bMovedSinceLastPoll = false;
	if (!bMovedBefore && !HasPendingWork(Component))
	{
		AdvanceScan(Component, MaxCount);
	}
	if (bMovedBefore || bMovedSinceLastPoll)
	{
		RequestFullScan();
	}
}

void FSonotraceInstanceSync::SyncSlice(const UInstancedStaticMeshComponent& Component)
{
	const int32 InstanceCount = Component.GetInstanceCount();
	const int32 BodyInstanceCount = static_cast<int32>(Body.instance_count());
	ImportedCount = FMath::Min(ImportedCount, InstanceCount);
	ScanRemainingCount = FMath::Min(ScanRemainingCount, InstanceCount);
	if (BodyInstanceCount > InstanceCount)
	{
		Body.truncate_instances(static_cast<size_t>(FMath::Max(InstanceCount, BodyInstanceCount - SliceSize)));
	}
	if (ImportedCount < InstanceCount)
	{
		const int32 EndIndex = FMath::Min(InstanceCount, ImportedCount + SliceSize);
		SyncRange(Component, ImportedCount, EndIndex);
		ImportedCount = EndIndex;
	}
	else
	{
		ScanRemainingCount -= AdvanceScan(Component, FMath::Min(ScanRemainingCount, SliceSize));
	}
}

bool FSonotraceInstanceSync::IsImporting(const UInstancedStaticMeshComponent& Component) const
{
	const int32 InstanceCount = Component.GetInstanceCount();
	return ImportedCount < InstanceCount || static_cast<int32>(Body.instance_count()) > InstanceCount;
}

bool FSonotraceInstanceSync::SyncRange(const UInstancedStaticMeshComponent& Component, int32 BeginIndex, int32 EndIndex)
{
	const SonoMatrix ComponentToWorld = Sonotrace::ToNative(Component.GetComponentTransform());
	bool bChanged = false;
	SonoResult LastError = SONO_OK;
	for (int32 Index = BeginIndex; Index < EndIndex; ++Index)
	{
		const size_t BodyIndex = static_cast<size_t>(Index);
		FTransform Transform;
		// Games hide an instance by setting its scale to zero.
		if (!Component.GetInstanceTransform(Index, Transform, false) || Transform.GetScale3D().IsNearlyZero())
		{
			bChanged |= Body.has_instance(BodyIndex);
			Body.clear_instance(BodyIndex);
			continue;
		}
		const SonoMatrix InstanceToWorld = sono::compose(ComponentToWorld, Sonotrace::ToNative(Transform));
		if (!Body.is_instance_at(BodyIndex, InstanceToWorld))
		{
			bChanged = true;
			const SonoResult Code = Body.set_instance(BodyIndex, InstanceToWorld);
			LastError = Code == SONO_OK ? LastError : Code;
		}
	}
	Sonotrace::CheckResult(LastError, &Component);
	return bChanged;
}

int32 FSonotraceInstanceSync::AdvanceScan(const UInstancedStaticMeshComponent& Component, int32 MaxCount)
{
	const int32 InstanceCount = Component.GetInstanceCount();
	const int32 BeginIndex = ScanCursor < InstanceCount ? ScanCursor : 0;
	ScanCursor = FMath::Min(InstanceCount, BeginIndex + MaxCount);
	bMovedSinceLastPoll |= SyncRange(Component, BeginIndex, ScanCursor);
	return ScanCursor - BeginIndex;
}
