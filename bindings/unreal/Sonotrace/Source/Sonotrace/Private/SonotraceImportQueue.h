#pragma once

#include "CoreMinimal.h"

THIRD_PARTY_INCLUDES_START
#include <algorithm>
#include <vector>
THIRD_PARTY_INCLUDES_END

/** A priority queue of component IDs, ordered by the distance from the listener to their bounds. */
class FSonotraceImportQueue
{
public:
	int32 Num() const { return static_cast<int32>(Heap.size()); }

	void Push(uint32 ComponentId, const FBox& Bounds)
	{
		Heap.push_back({Bounds.ComputeSquaredDistanceToPoint(ListenerLocation), Bounds, ComponentId});
		std::push_heap(Heap.begin(), Heap.end(), IsFarther);
	}

	/** The queue must not be empty. */
	uint32 PopNearest()
	{
		std::pop_heap(Heap.begin(), Heap.end(), IsFarther);
		const uint32 ComponentId = Heap.back().ComponentId;
		Heap.pop_back();
		return ComponentId;
	}

	void SetListenerLocation(const FVector& Location)
	{
		// Reordering is linear in the length of the queue, so small movements are ignored.
		constexpr double ReorderDistanceCentimetres = 1000;
		if (!Heap.empty() && FVector::Dist(Location, ListenerLocation) < ReorderDistanceCentimetres)
		{
			return;
		}
		ListenerLocation = Location;
		for (FItem& Item : Heap)
		{
			Item.DistanceSquared = Item.Bounds.ComputeSquaredDistanceToPoint(ListenerLocation);
		}
		std::make_heap(Heap.begin(), Heap.end(), IsFarther);
	}

private:
	struct FItem
	{
		double DistanceSquared;
		FBox Bounds;
		uint32 ComponentId;
	};

	static bool IsFarther(const FItem& Left, const FItem& Right) { return Left.DistanceSquared > Right.DistanceSquared; }

	std::vector<FItem> Heap;
	FVector ListenerLocation = FVector::ZeroVector;
};
