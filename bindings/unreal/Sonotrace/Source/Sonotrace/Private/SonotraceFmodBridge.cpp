#include "SonotraceFmodBridge.h"

#include "Engine/GameViewportClient.h"
#include "Engine/World.h"
#include "FMODAudioComponent.h"
#include "FMODStudioModule.h"
#include "FMODUtils.h"
#include "Slate/SceneViewport.h" // The type of UGameViewportClient::Viewport in 5.8.
#include "SonotraceEmitterComponent.h"
#include "SonotraceFmodParameters.h"
#include "SonotraceGeometryFilter.h"
#include "SonotraceNativeLibrary.h"
#include "SonotraceSettings.h"
#include "UnrealClient.h"
#include "UObject/UObjectIterator.h"

THIRD_PARTY_INCLUDES_START
#include "fmod.h"
#include "fmod_studio.h"
#include "fmod_studio.hpp"
#include "sonotrace_fmod.h"
THIRD_PARTY_INCLUDES_END

template <class ComponentType, class Visitor>
static void ForEachSonotraceComponent(const UWorld& GameWorld, Visitor Visit)
{
	for (TObjectIterator<ComponentType> Component; Component; ++Component)
	{
		if (Component->IsRegistered() && Component->GetWorld() == &GameWorld)
		{
			Visit(**Component);
		}
	}
}

FSonotraceFmodBridge::FSonotraceFmodBridge(UWorld& InGameWorld, sono::WorldRef InWorld)
	: GameWorld(InGameWorld), World(InWorld), DrivenParameterNames(Sonotrace::GetDrivenParameterNames())
{
	// This precedes every actor's BeginPlay, so a mapping that the game sets in C++ takes precedence.
	ApplyParameterMappings();
}

FSonotraceFmodBridge::~FSonotraceFmodBridge()
{
	// A component may be garbage-collected after the library is unloaded, and must hold no handle by then.
	for (TObjectIterator<USonotraceEmitterComponent> Component; Component; ++Component)
	{
		if (Component->GetWorld() == &GameWorld)
		{
			Component->Emitter.reset();
		}
	}
}

void FSonotraceFmodBridge::BeforeCommit()
{
	AttachToFmod();
	// All the worlds of a PIE session share one FMOD system. The last whose window had the focus gets new events.
	const UGameViewportClient* Client = GameWorld.GetGameViewport();
	const FViewport* Viewport = Client ? Client->Viewport : nullptr;
	const bool bAudible = bAttached && FMODUtils::IsWorldAudible(&GameWorld, false) && Viewport && Viewport->HasFocus();
	if (Sonotrace::AssignIfChanged(bWasAudible, bAudible) && bAudible)
	{
		Sonotrace::CheckResult(World.fmod().make_audible(), &GameWorld);
	}

	Swap(ConfiguredEmitterIds, PreviousConfiguredEmitterIds);
	ConfiguredEmitterIds.Reset();
	ForEachSonotraceComponent<USonotraceEmitterComponent>(GameWorld, [this](USonotraceEmitterComponent& Component)
	{
		if (Component.HasBegunPlay())
		{
			Component.Update(World, bAttached);
			PreviousConfiguredEmitterIds.Add(Component.Emitter.handle().id);
		}
	});
}

void FSonotraceFmodBridge::AfterCommit()
{
	ForEachSonotraceComponent<UFMODAudioComponent>(GameWorld, [this](UFMODAudioComponent& AudioComponent)
	{
		const sono::EmitterRef Emitter = bAttached && AudioComponent.StudioInstance ? *World.fmod().find_emitter(AudioComponent.StudioInstance) : sono::EmitterRef();
		if (!Emitter)
		{
			return;
		}
		RemoveCachedDefaults(AudioComponent);
		ConfiguredEmitterIds.Add(Emitter.handle().id);
		if (PreviousConfiguredEmitterIds.Contains(Emitter.handle().id))
		{
			return;
		}
		// FMOD's own occlusion trace would write 0 or 1 to the same parameter.
		AudioComponent.OcclusionDetails.bEnableOcclusion = false;
		if (AudioComponent.GetOwner() && Sonotrace::IsSmallOccluder(AudioComponent.GetOwner()))
		{
			SonoEmitterSettings Settings = *Emitter.settings();
			Settings.owner = Sonotrace::GetOwnerId(AudioComponent.GetOwner());
			Sonotrace::CheckResult(Emitter.set_settings(Settings), &AudioComponent);
			// Binding again traces again, so even the first sample of a door's creak is not muffled by the door.
			Sonotrace::CheckResult(Emitter.bind_event(AudioComponent.StudioInstance), &AudioComponent);
		}
	});
}

std::vector<SonoEmitter> FSonotraceFmodBridge::GetEmitters() const
{
	std::vector<SonoEmitter> Emitters(*World.fmod().events(nullptr, nullptr, 0));
	std::vector<void*> Instances(Emitters.size());
	Emitters.resize(std::min<size_t>(Emitters.size(), *World.fmod().events(Instances.data(), Emitters.data(), static_cast<uint32>(Emitters.size()))));
	ForEachSonotraceComponent<USonotraceEmitterComponent>(GameWorld, [&Emitters](const USonotraceEmitterComponent& Component)
	{
		if (Component.Emitter && !Component.BoundInstance)
		{
			Emitters.push_back(Component.Emitter);
		}
	});
	return Emitters;
}

/**
 * The component caches the default value of each parameter, and Play writes the whole cache to the instance that it
 * restarts, over the traced values. Other cached values were set by the game, and its next instance needs them.
 */
void FSonotraceFmodBridge::RemoveCachedDefaults(UFMODAudioComponent& AudioComponent) const
{
	// GetParameter can fill the cache at any time, so this is checked in every frame.
	const auto IsCached = [&AudioComponent](const FName& Name) { return AudioComponent.ParameterCache.Contains(Name); };
	FMOD::Studio::EventDescription* Event = nullptr;
	if (!DrivenParameterNames.ContainsByPredicate(IsCached) || AudioComponent.StudioInstance->getDescription(&Event) != FMOD_OK)
	{
		return;
	}
	for (const auto& Default : Sonotrace::GetParameterDefaults(*Event, DrivenParameterNames))
	{
		const float* CachedValue = AudioComponent.ParameterCache.Find(Default.Key);
		if (CachedValue && *CachedValue == Default.Value)
		{
			AudioComponent.ParameterCache.Remove(Default.Key);
		}
	}
}

void FSonotraceFmodBridge::ApplyParameterMappings()
{
	const USonotraceSettings& Settings = *GetDefault<USonotraceSettings>();
	for (const auto& Mapping : Settings.ParameterMappings)
	{
		if (Mapping.Value.ApplyTo(World, Mapping.Key) != SONO_OK)
		{
			UE_LOG(LogSonotrace, Warning, TEXT("The entry for %s in Parameter Mappings is ignored: %s"),
				UTF8_TO_TCHAR(sono_fmod_output_name(static_cast<SonoFmodOutput>(Mapping.Key))), UTF8_TO_TCHAR(sono_last_error()));
		}
	}
}

void FSonotraceFmodBridge::AttachToFmod()
{
	// There is no system in a game that was started with -nosound.
	void* System = bAttachAttempted ? nullptr : IFMODStudioModule::Get().GetStudioSystem(EFMODSystemContext::Runtime);
	if (!System)
	{
		return;
	}
	bAttachAttempted = true;
	const USonotraceSettings& Settings = *GetDefault<USonotraceSettings>();
	SonoFmodDef Def = sono_fmod_def();
	Def.studio_system = System;
	Def.settings = Settings.MakeFmodSettings();
	// These are the functions that the integration calls, whether it links the static, logging or release build.
	// The casts go through void*, because Unreal's MSVC settings reject those in SONO_FMOD_USE_LINKED.
#define SONOTRACE_ENTRY(Function) {#Function, reinterpret_cast<void (*)()>(reinterpret_cast<void*>(&Function))},
	const SonoFmodFunction Functions[] = {SONO_FMOD_FOR_EACH_FUNCTION(SONOTRACE_ENTRY)};
#undef SONOTRACE_ENTRY
	Def.functions = Functions;
	Def.function_count = UE_ARRAY_COUNT(Functions);
	bAttached = Sonotrace::CheckResult(World.fmod().attach(Def), &GameWorld);

	SonoEmitterDef EmitterDef = sono_emitter_def();
	Settings.Sounds.ApplyTo(EmitterDef.settings);
	if (bAttached)
	{
		Sonotrace::CheckResult(World.fmod().set_emitter_def(EmitterDef), &Settings);
	}
}
