#pragma once

#include "CoreMinimal.h"
#include "SonotraceNative.h"

class UFMODAudioComponent;
class UWorld;

/** Attaches a world to FMOD. The library finds every event itself, one-shots too; this adds what only the engine knows. */
class FSonotraceFmodBridge
{
public:
	FSonotraceFmodBridge(UWorld& InGameWorld, sono::WorldRef InWorld);
	~FSonotraceFmodBridge();
	UE_NONCOPYABLE(FSonotraceFmodBridge);

	void BeforeCommit();
	/** Call it when the commit has found the new events, and before FMOD mixes them. */
	void AfterCommit();

	/** Returns the emitters of FMOD's events and of emitter components. */
	std::vector<SonoEmitter> GetEmitters() const;

private:
	void ApplyParameterMappings();
	void AttachToFmod();
	void RemoveCachedDefaults(UFMODAudioComponent& AudioComponent) const;

	UWorld& GameWorld;
	sono::WorldRef World;
	TArray<FName> DrivenParameterNames;
	bool bAttachAttempted = false;
	bool bAttached = false;
	bool bWasAudible = false;
	/** The emitters whose owner is already set, as of this frame and the previous one. */
	TSet<uint64> ConfiguredEmitterIds;
	TSet<uint64> PreviousConfiguredEmitterIds;
};
