#pragma once

#include "CoreMinimal.h"
#include "SonotraceNative.h"

class APlayerController;
class UWorld;

/**
 * A listener for each of a world's local players. FMOD's own are unsuitable: they are a frame late, at the origin when
 * the first sounds start, and shared by all the worlds of a PIE session.
 */
class FSonotraceListeners
{
public:
	explicit FSonotraceListeners(sono::WorldRef InWorld) : World(InWorld) {}

	void Update(UWorld& GameWorld);
	/** Returns null if there is no such player. */
	sono::ListenerRef FindListener(int32 PlayerIndex) const;
	/** Returns the location of the first listener, or the origin if there is none. */
	FVector GetPrimaryLocation() const { return Players.empty() ? FVector::ZeroVector : Players[0].Location; }

private:
	struct FPlayer
	{
		sono::Listener Listener;
		FVector Location = FVector::ZeroVector;
		SonoRays AppliedRays{};
	};

	void UpdateListener(FPlayer& Player, const APlayerController& Controller);

	sono::WorldRef World;
	std::vector<FPlayer> Players;
};
