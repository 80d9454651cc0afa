#include "SonotraceEmitterComponent.h"

#include "FMODAudioComponent.h"
#include "GameFramework/Actor.h"
#include "NiagaraComponent.h"
#include "NiagaraDataInterfaceArrayFunctionLibrary.h"
#include "SonotraceGeometryFilter.h"
#include "SonotraceNativeLibrary.h"
#include "SonotraceSubsystem.h"

void USonotraceEmitterComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	Emitter.reset();
	BoundInstance = nullptr;
	PointsSequence = 0;
	Points.Reset();
	Super::EndPlay(EndPlayReason);
}

FSonotracePropagation USonotraceEmitterComponent::GetPropagation(int32 PlayerIndex) const
{
	const USonotraceSubsystem* Subsystem = USonotraceSubsystem::Of(*this);
	return Subsystem && Emitter ? FSonotracePropagation(Emitter.propagation(Subsystem->GetListener(PlayerIndex))) : FSonotracePropagation();
}

FSonotraceRoom USonotraceEmitterComponent::GetRoom() const
{
	return Emitter ? FSonotraceRoom(*Emitter.ambience(), *Emitter.reverb()) : FSonotraceRoom();
}

void USonotraceEmitterComponent::Update(sono::WorldRef World, bool bFmodAttached)
{
	UFMODAudioComponent* AudioComponent = Cast<UFMODAudioComponent>(GetAttachParent());
	AudioComponent = AudioComponent ? AudioComponent : GetOwner()->FindComponentByClass<UFMODAudioComponent>();
	const SonoVector3D Position = Sonotrace::ToNative(AudioComponent ? AudioComponent->GetComponentLocation() : GetComponentLocation());
	void* Instance = AudioComponent && bFmodAttached ? AudioComponent->StudioInstance : nullptr;

	if (!Emitter || Instance != BoundInstance)
	{
		bOwnActorIsSmall = Sonotrace::IsSmallOccluder(GetOwner());
	}
	if (!Emitter)
	{
		SonoEmitterDef Def = sono_emitter_def();
		Def.position = Position;
		Emitter = Sonotrace::GetCheckedValue(World.create_emitter(Def), this);
		if (!Emitter)
		{
			return;
		}
		AppliedSettings = Def.settings;
		AppliedRays = Def.rays;
	}
	Emitter.set_position(Position);
	ApplySettings();

	// An instance that the component has released may still be fading out, so it stays bound until FMOD ends it.
	if (Instance && Instance != BoundInstance && Sonotrace::CheckResult(Emitter.bind_event(Instance), this))
	{
		AudioComponent->OcclusionDetails.bEnableOcclusion = false;
	}
	BoundInstance = Instance;
	UpdatePoints();
#if WITH_EDITORONLY_DATA
	LivePropagation = GetPropagation();
	LiveRoom = GetRoom();
#endif
}

void USonotraceEmitterComponent::ApplySettings()
{
	SonoEmitterSettings Settings = AppliedSettings;
	Tuning.ApplyTo(Settings);
	const bool bIgnoreOwner = IgnoreOwnActor == ESonotraceChoice::Automatic ? bOwnActorIsSmall : IgnoreOwnActor == ESonotraceChoice::Always;
	Settings.owner = bIgnoreOwner ? Sonotrace::GetOwnerId(GetOwner()) : 0;
	if (Sonotrace::AssignIfChanged(AppliedSettings, Settings))
	{
		Sonotrace::CheckResult(Emitter.set_settings(Settings), this);
	}

	SonoRays RayCounts = AppliedRays;
	Rays.ApplyTo(RayCounts);
	RayCounts.visualisation_ray_count = static_cast<uint32>(Visualisation.Rays);
	RayCounts.visualisation_bounce_count = static_cast<uint32>(Visualisation.Bounces);
	RayCounts.visualisation_refresh_ms = static_cast<uint32>(VisualisationRefreshMs);
	if (Sonotrace::AssignIfChanged(AppliedRays, RayCounts))
	{
		Sonotrace::CheckResult(Emitter.set_rays(RayCounts), this);
	}
}

void USonotraceEmitterComponent::UpdatePoints()
{
	const bool bHasVisualisationRays = Visualisation.Rays > 0 && Visualisation.Bounces > 0;
	const SonoVisualisation PointCloud = bHasVisualisationRays ? *Emitter.visualisation() : SonoVisualisation{};
	if (!Sonotrace::AssignIfChanged(PointsSequence, static_cast<uint64>(PointCloud.sequence)))
	{
		return;
	}
	Points.Reset();
	for (uint32 Index = 0; Index < PointCloud.count; ++Index)
	{
		Points.Add(Sonotrace::ToVector(PointCloud.points[PointCloud.offset + Index]));
	}
	for (USceneComponent* Child : GetAttachChildren())
	{
		if (UNiagaraComponent* Niagara = Cast<UNiagaraComponent>(Child))
		{
			UNiagaraDataInterfaceArrayFunctionLibrary::SetNiagaraArrayPosition(Niagara, NiagaraParameter, Points);
		}
	}
}
