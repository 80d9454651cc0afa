#include "SonotraceEventCheck.h"

#include "FMODUtils.h"
#include "SonotraceFmodParameters.h"

namespace Sonotrace
{
/** Returns a set, because an event can be in several banks. */
static TSet<FMOD::Studio::EventDescription*> GetLoadedEvents(const FMOD::Studio::System& System)
{
	int BankCount = 0;
	System.getBankCount(&BankCount);
	TArray<FMOD::Studio::Bank*> Banks;
	Banks.SetNumZeroed(BankCount);
	if (BankCount == 0 || System.getBankList(Banks.GetData(), Banks.Num(), &BankCount) != FMOD_OK)
	{
		return {};
	}
	TSet<FMOD::Studio::EventDescription*> Events;
	for (int BankIndex = 0; BankIndex < BankCount; ++BankIndex)
	{
		int EventCount = 0;
		Banks[BankIndex]->getEventCount(&EventCount);
		TArray<FMOD::Studio::EventDescription*> BankEvents;
		BankEvents.SetNumZeroed(EventCount);
		if (EventCount > 0 && Banks[BankIndex]->getEventList(BankEvents.GetData(), BankEvents.Num(), &EventCount) == FMOD_OK)
		{
			for (int EventIndex = 0; EventIndex < EventCount; ++EventIndex)
			{
				Events.Add(BankEvents[EventIndex]);
			}
		}
	}
	return Events;
}

FSonotraceEventCheck CheckEvents(const FMOD::Studio::System& System)
{
	const TArray<FName> DrivenNames = GetDrivenParameterNames();
	FSonotraceEventCheck Result;
	for (FMOD::Studio::EventDescription* Event : GetLoadedEvents(System))
	{
		bool bIs3D = false;
		if (Event->is3D(&bIs3D) == FMOD_OK && bIs3D)
		{
			++Result.SpatialEventCount;
			if (GetParameterDefaults(*Event, DrivenNames).Num() == 0)
			{
				Result.UndrivenEventPaths.Add(FMODUtils::GetPath(Event));
			}
		}
	}
	Result.UndrivenEventPaths.Sort();
	return Result;
}
}
