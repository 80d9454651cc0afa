#include "SonotraceListeners.h"

#include "Engine/World.h"
#include "GameFramework/Pawn.h"
#include "GameFramework/PlayerController.h"
#include "SonotraceGeometryFilter.h"
#include "SonotraceListenerComponent.h"
#include "SonotraceNativeLibrary.h"

static USonotraceListenerComponent* FindActiveSonotraceListener(const AActor* Actor)
{
	USonotraceListenerComponent* Component = Actor ? Actor->FindComponentByClass<USonotraceListenerComponent>() : nullptr;
	return Component && Component->IsActive() ? Component : nullptr;
}

void FSonotraceListeners::Update(UWorld& GameWorld)
{
	size_t PlayerCount = 0;
	for (FConstPlayerControllerIterator Iterator = GameWorld.GetPlayerControllerIterator(); Iterator; ++Iterator)
	{
		const APlayerController* Controller = Iterator->Get();
		if (Controller && Controller->IsLocalController())
		{
			Players.resize(std::max(Players.size(), PlayerCount + 1));
			UpdateListener(Players[PlayerCount++], *Controller);
		}
	}
	Players.resize(PlayerCount);
}

sono::ListenerRef FSonotraceListeners::FindListener(int32 PlayerIndex) const
{
	const size_t Index = static_cast<size_t>(PlayerIndex);
	return Index < Players.size() ? Players[Index].Listener.handle() : SonoListener{};
}

void FSonotraceListeners::UpdateListener(FPlayer& Player, const APlayerController& Controller)
{
	FVector Location, Front, Right;
	Controller.GetAudioListenerPosition(Location, Front, Right);
	const SonoVector3D Camera = Sonotrace::ToNative(Location);
	USonotraceListenerComponent* Component = FindActiveSonotraceListener(Controller.GetViewTarget());
	Component = Component ? Component : FindActiveSonotraceListener(Controller.GetPawn());

	SonoListenerDef Def = sono_listener_def();
	Def.position = Camera;
	Def.owner = Sonotrace::GetOwnerId(Controller.GetPawn());
	if (Component)
	{
		Def.position = Sonotrace::ToNative(Component->GetComponentLocation());
		Def.owner = Component->bIgnoreOwnActor ? Sonotrace::GetOwnerId(Component->GetOwner()) : 0;
		Def.layer_mask = static_cast<uint32>(Component->LayerMask);
	}
	if (!Player.Listener)
	{
		Player.Listener = Sonotrace::GetCheckedValue(World.create_listener(Def), &Controller);
		Player.AppliedRays = Def.rays;
	}
	Player.Location = Sonotrace::ToVector(Def.position);
	Player.Listener.set_position(Def.position);
	Player.Listener.set_camera(Component ? &Camera : nullptr);
	Player.Listener.set_filter(Def.layer_mask, Def.owner);
	if (Component && Component->bOverrideRays)
	{
		Component->Rays.ApplyTo(Def.rays);
	}
	if (Sonotrace::AssignIfChanged(Player.AppliedRays, Def.rays))
	{
		Sonotrace::CheckResult(Player.Listener.set_rays(Def.rays), Component);
	}
#if WITH_EDITORONLY_DATA
	if (Component)
	{
		Component->LiveRoom = FSonotraceRoom(*Player.Listener.ambience(), *Player.Listener.reverb());
	}
#endif
}
