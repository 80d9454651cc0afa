#pragma once

#include "CoreMinimal.h"

/** A round-robin list of component IDs. Each has a serial number, because the engine reuses IDs. */
class FSonotracePollQueue
{
public:
	int32 Num() const { return Items.Num(); }

	void Add(uint32 ComponentId, uint64 Serial) { Items.Add(FItem{ComponentId, Serial}); }

	/** Calls `Visit(ComponentId, Serial)` for the next `MaxCount` items, and removes those for which it returns false. */
	template <class Visitor>
	void VisitNext(int32 MaxCount, Visitor Visit)
	{
		for (int32 RemainingCount = FMath::Min(MaxCount, Items.Num()); RemainingCount > 0; --RemainingCount)
		{
			Cursor %= Items.Num();
			if (Visit(Items[Cursor].ComponentId, Items[Cursor].Serial))
			{
				++Cursor;
			}
			else
			{
				Items.RemoveAtSwap(Cursor);
			}
		}
	}

private:
	struct FItem
	{
		uint32 ComponentId;
		uint64 Serial;
	};

	TArray<FItem> Items;
	int32 Cursor = 0;
};
