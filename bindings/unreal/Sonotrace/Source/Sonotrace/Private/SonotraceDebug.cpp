#include "SonotraceDebug.h"

#include "Components/PrimitiveComponent.h"
#include "DrawDebugHelpers.h"
#include "GameFramework/Actor.h"
#include "HAL/IConsoleManager.h"
#include "SonotraceFmodBridge.h"
#include "SonotraceGeometrySync.h"

#if ENABLE_DRAW_DEBUG
namespace Sonotrace
{
static TAutoConsoleVariable<int32> CVarDebug(TEXT("Sonotrace.Debug"), 0,
	TEXT("1 draws each sound's path and values, and names its occluders. 2 adds its occlusion rays."));

static void DrawEmitter(const UWorld& GameWorld, const FSonotraceGeometrySync& GeometrySync, sono::EmitterRef Emitter, sono::ListenerRef Listener)
{
	constexpr uint32 MaxWalls = 8;
	constexpr uint32 MaxPathPoints = 32;
	SonoLine Lines[SONO_MAX_LINES];
	SonoWall Walls[MaxWalls];
	SonoVector3D Path[MaxPathPoints];
	const SonoExplanationArrays Arrays{Lines, Walls, Path, SONO_MAX_LINES, MaxWalls, MaxPathPoints, {}};
	const SonoExplanation Explanation = *Emitter.explain(Listener, &Arrays);
	const SonoPropagation& Propagation = Explanation.propagation;
	if (Propagation.status != SONO_STATUS_READY)
	{
		return;
	}

	for (uint32 Index = 0; CVarDebug.GetValueOnGameThread() > 1 && Index < Explanation.line_count; ++Index)
	{
		DrawDebugLine(&GameWorld, ToVector(Explanation.listener_position), ToVector(Lines[Index].stop), Lines[Index].blocked ? FColor::Orange : FColor::White);
	}
	for (uint32 Index = 1; Index < FMath::Min(Explanation.path_count, MaxPathPoints); ++Index)
	{
		DrawDebugLine(&GameWorld, ToVector(Path[Index - 1]), ToVector(Path[Index]), FColor::Cyan);
	}
	FString Text = FString::Printf(TEXT("occlusion %.2f  obstruction %.2f  gain %.2f %.2f %.2f"),
		Propagation.occlusion, Propagation.obstruction, Propagation.gain[0], Propagation.gain[1], Propagation.gain[2]);
	Text += Propagation.has_path ? FString::Printf(TEXT("\npath of %.1f m"), Propagation.path_length) : FString(TEXT("\nno path"));
	for (uint32 Index = 0; Index < FMath::Min(Explanation.wall_count, MaxWalls); ++Index)
	{
		const SonoWall& Wall = Walls[Index];
		const UPrimitiveComponent* Component = GeometrySync.FindComponent(Wall.user_id);
		const FString Name = Component && Component->GetOwner() ? Component->GetOwner()->GetActorNameOrLabel() : GetNameSafe(Component);
		Text += FString::Printf(TEXT("\n%s, %.0f dB"), *Name, Wall.loss_db[1]);
		DrawDebugPoint(&GameWorld, ToVector(Wall.entry), 8, FColor::Orange);
	}
	DrawDebugString(&GameWorld, ToVector(Explanation.emitter_position), Text, nullptr, FColor::White, 0, true);
}

void DrawDebug(const UWorld& GameWorld, const FSonotraceGeometrySync& GeometrySync, const FSonotraceFmodBridge& FmodBridge, sono::ListenerRef Listener)
{
	if (CVarDebug.GetValueOnGameThread() > 0)
	{
		for (const SonoEmitter Emitter : FmodBridge.GetEmitters())
		{
			DrawEmitter(GameWorld, GeometrySync, Emitter, Listener);
		}
	}
}
}
#else
void Sonotrace::DrawDebug(const UWorld&, const FSonotraceGeometrySync&, const FSonotraceFmodBridge&, sono::ListenerRef)
{
}
#endif
