#include "SonotraceSubsystem.h"

#include "Components/PrimitiveComponent.h"
#include "Engine/World.h"
#include "FMODAudioComponent.h"
#include "GameFramework/Actor.h"
#include "HAL/FileManager.h"
#include "HAL/PlatformTime.h"
#include "Misc/App.h"
#include "Misc/CoreDelegates.h"
#include "Misc/Paths.h"
#include "SonotraceDebug.h"
#include "SonotraceFmodBridge.h"
#include "SonotraceGeometrySync.h"
#include "SonotraceListeners.h"
#include "SonotraceMaterial.h"
#include "SonotraceNativeLibrary.h"
#include "SonotraceSettings.h"
#include "SonotraceStats.h"

/** The state that exists only during play. */
struct FSonotraceRuntime
{
	FSonotraceRuntime(USonotraceSubsystem& Subsystem, sono::World InWorld)
		: World(MoveTemp(InWorld))
		, MaterialCache(World)
		, GeometrySync(Subsystem, World, MaterialCache)
		, Listeners(World)
		, FmodBridge(*Subsystem.GetWorld(), World)
	{
	}

	/** Destroying the world first detaches FMOD, joins the threads, and frees all its objects in one step. */
	~FSonotraceRuntime() { World.reset(); }

	/** Adds to the frame's counters, which therefore show the sum over all worlds. */
	void PublishStats() const
	{
#if STATS
		const SonoStats Stats = *World.stats();
		INC_FLOAT_STAT_BY(STAT_SonotraceBackgroundMs, Stats.update_ms);
		INC_DWORD_STAT_BY(STAT_SonotraceEmitterCount, Stats.emitters);
		INC_DWORD_STAT_BY(STAT_SonotraceGeometryCount, Stats.geometries);
		INC_DWORD_STAT_BY(STAT_SonotraceTriangleCount, static_cast<uint32>(Stats.triangles));
		INC_DWORD_STAT_BY(STAT_SonotracePendingComponentCount, GeometrySync.GetPendingCount());
		INC_DWORD_STAT_BY(STAT_SonotraceWaitingPairCount, Stats.pairs_waiting);
#endif
	}

	sono::World World;
	FSonotraceMaterialCache MaterialCache;
	FSonotraceGeometrySync GeometrySync;
	FSonotraceListeners Listeners;
	FSonotraceFmodBridge FmodBridge;
	bool bHasTicked = false;
};

USonotraceSubsystem* USonotraceSubsystem::Of(const UActorComponent& Component)
{
	return UWorld::GetSubsystem<USonotraceSubsystem>(Component.GetWorld());
}

bool USonotraceSubsystem::DoesSupportWorldType(const EWorldType::Type WorldType) const
{
	return WorldType == EWorldType::Game || WorldType == EWorldType::PIE;
}

void USonotraceSubsystem::OnWorldBeginPlay(UWorld& InWorld)
{
	Super::OnWorldBeginPlay(InWorld);
	if (Runtime || !Sonotrace::IsLoaded() || InWorld.GetNetMode() == NM_DedicatedServer)
	{
		return;
	}
	const USonotraceSettings& Settings = *GetDefault<USonotraceSettings>();
	sono::World Native = Sonotrace::GetCheckedValue(sono::create_world(Settings.MakeWorldDef()), &Settings);
	if (!Native)
	{
		return;
	}
	LoadedMaterials.Add(Settings.DefaultMaterial.LoadSynchronous());
	for (const auto& Mapping : Settings.Materials)
	{
		LoadedMaterials.Add(Mapping.Value.LoadSynchronous());
	}
	Runtime = MakePimpl<FSonotraceRuntime>(*this, MoveTemp(Native));

	// FMOD's update comes after every world's tick. A tickable object would run before the cameras and the last tick groups.
	FWorldDelegates::OnWorldTickEnd.AddUObject(this, &USonotraceSubsystem::OnTickEnd);
	FWorldDelegates::LevelAddedToWorld.AddUObject(this, &USonotraceSubsystem::OnLevelAdded);
	FCoreDelegates::PostWorldOriginOffset.AddUObject(this, &USonotraceSubsystem::OnOriginShifted);
	Sonotrace::OnStopWorlds().AddUObject(this, &USonotraceSubsystem::Stop);
}

void USonotraceSubsystem::Deinitialize()
{
	Stop();
	Super::Deinitialize();
}

void USonotraceSubsystem::Stop()
{
	FWorldDelegates::OnWorldTickEnd.RemoveAll(this);
	FWorldDelegates::LevelAddedToWorld.RemoveAll(this);
	FCoreDelegates::PostWorldOriginOffset.RemoveAll(this);
	Sonotrace::OnStopWorlds().RemoveAll(this);
	Runtime.Reset();
}

void USonotraceSubsystem::OnTickEnd(UWorld* InWorld, ELevelTick, float)
{
	if (InWorld != GetWorld())
	{
		return;
	}
	const float WaitSeconds = Runtime->bHasTicked ? 0 : GetDefault<USonotraceSettings>()->FirstFrameWaitSeconds;
	Runtime->bHasTicked = true;
	// FMOD runs in real time, so time dilation must not slow the smoothing.
	Update(static_cast<float>(FApp::GetDeltaTime()), WaitSeconds);
	Runtime->PublishStats();
	Sonotrace::DrawDebug(*InWorld, Runtime->GeometrySync, Runtime->FmodBridge, GetListener());
	Runtime->World.drain_log([](const SonoLogEntry& Entry)
	{
		if (Entry.kind == SONO_LOG_ERROR)
		{
			UE_LOG(LogSonotrace, Error, TEXT("%s"), UTF8_TO_TCHAR(Entry.message));
		}
		else if (Entry.kind == SONO_LOG_WARNING)
		{
			UE_LOG(LogSonotrace, Warning, TEXT("%s"), UTF8_TO_TCHAR(Entry.message));
		}
		else
		{
			UE_LOG(LogSonotrace, Verbose, TEXT("%s"), UTF8_TO_TCHAR(Entry.message));
		}
	});
}

/** A streamed level begins play between the world's tick and FMOD's update, and its sounds must not start unoccluded. */
void USonotraceSubsystem::OnLevelAdded(ULevel*, UWorld* InWorld)
{
	if (InWorld == GetWorld() && Runtime->bHasTicked)
	{
		Update(0, 0);
	}
}

void USonotraceSubsystem::OnOriginShifted(UWorld* InWorld, FIntVector, FIntVector)
{
	if (InWorld == GetWorld())
	{
		Runtime->GeometrySync.HandleOriginShift();
	}
}

void USonotraceSubsystem::OnCollisionChanged(UPrimitiveComponent* Component)
{
	if (Runtime && Component)
	{
		Runtime->GeometrySync.QueueFilterCheck(*Component);
	}
}

SonoResult USonotraceSubsystem::Update(float DeltaSeconds, float TimeoutSeconds)
{
	const bool bWait = TimeoutSeconds > 0;
	const double StartSeconds = FPlatformTime::Seconds();
	SonoResult Code = SONO_OK;
	{
		SONOTRACE_PROFILE_SCOPE(Listeners);
		Runtime->Listeners.Update(*GetWorld());
	}
	{
		SONOTRACE_PROFILE_SCOPE(Geometry);
		const double BudgetSeconds = bWait ? TimeoutSeconds : GetDefault<USonotraceSettings>()->GeometryBudgetMs / 1000.0;
		Runtime->GeometrySync.Update(Runtime->Listeners.GetPrimaryLocation(), BudgetSeconds);
	}
	{
		SONOTRACE_PROFILE_SCOPE(EmitterComponents);
		Runtime->FmodBridge.BeforeCommit();
	}
	{
		SONOTRACE_PROFILE_SCOPE(Commit);
		const double RemainingSeconds = FMath::Clamp(TimeoutSeconds - (FPlatformTime::Seconds() - StartSeconds), 0.001, 3600.0);
		Code = bWait ? Runtime->World.settle(static_cast<uint32>(1000 * RemainingSeconds)) : Runtime->World.commit(DeltaSeconds);
	}
	{
		SONOTRACE_PROFILE_SCOPE(AudioComponents);
		Runtime->FmodBridge.AfterCommit();
	}
	return Code;
}

FSonotracePropagation USonotraceSubsystem::GetSoundPropagation(const USceneComponent* FmodAudio, int32 PlayerIndex) const
{
	const UFMODAudioComponent* AudioComponent = Cast<UFMODAudioComponent>(FmodAudio);
	if (!Runtime || !AudioComponent)
	{
		return {};
	}
	return FSonotracePropagation(Runtime->World.fmod().find_emitter(AudioComponent->StudioInstance)->propagation(GetListener(PlayerIndex)));
}

FSonotracePropagation USonotraceSubsystem::TraceSound(FVector Location, int32 PlayerIndex)
{
	if (!Runtime)
	{
		return {};
	}
	SonoEmitterDef Def = sono_emitter_def();
	Def.position = Sonotrace::ToNative(Location);
	GetDefault<USonotraceSettings>()->Sounds.ApplyTo(Def.settings);
	return FSonotracePropagation(Sonotrace::GetCheckedValue(Runtime->World.create_emitter(Def), this).trace(GetListener(PlayerIndex)));
}

FSonotraceRoom USonotraceSubsystem::GetRoom(int32 PlayerIndex) const
{
	const sono::ListenerRef Listener = GetListener(PlayerIndex);
	return Listener ? FSonotraceRoom(*Listener.ambience(), *Listener.reverb()) : FSonotraceRoom();
}

bool USonotraceSubsystem::IsBuilding() const
{
	return Runtime && (Runtime->GeometrySync.GetPendingCount() > 0 || Runtime->World.stats()->building);
}

bool USonotraceSubsystem::Settle(float TimeoutSeconds)
{
	return Runtime && Update(0, FMath::Max(TimeoutSeconds, 0.001f)) == SONO_OK && Runtime->GeometrySync.GetPendingCount() == 0;
}

void USonotraceSubsystem::RefreshActor(AActor* Actor)
{
	if (Runtime && Actor)
	{
		for (UPrimitiveComponent* Component : TInlineComponentArray<UPrimitiveComponent*>(Actor))
		{
			Runtime->GeometrySync.QueueImport(Component);
		}
	}
}

bool USonotraceSubsystem::StartCapture(const FString& Path)
{
	const FString ProjectPath = FPaths::IsRelative(Path) ? FPaths::ProjectSavedDir() / Path : Path;
	const FString AbsolutePath = IFileManager::Get().ConvertToAbsolutePathForExternalAppForWrite(*ProjectPath);
	return Runtime && Sonotrace::CheckResult(Runtime->World.start_capture(TCHAR_TO_UTF8(*AbsolutePath)), this);
}

bool USonotraceSubsystem::StopCapture()
{
	return Runtime && Sonotrace::CheckResult(Runtime->World.stop_capture(), this);
}

void USonotraceSubsystem::RefreshMaterial(const USonotraceMaterial& Material)
{
	if (Runtime)
	{
		Runtime->MaterialCache.UpdateMaterial(Material);
	}
}

sono::WorldRef USonotraceSubsystem::GetNative() const
{
	return Runtime ? Runtime->World.handle() : SonoWorld{};
}

sono::ListenerRef USonotraceSubsystem::GetListener(int32 PlayerIndex) const
{
	if (!Runtime)
	{
		return {};
	}
	// With no player, as when simulating in the editor, the library follows FMOD's listeners.
	return Runtime->Listeners.FindListener(0) ? Runtime->Listeners.FindListener(PlayerIndex) : *Runtime->World.fmod().listener(static_cast<uint32>(PlayerIndex));
}
