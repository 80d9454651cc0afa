#include "SonotraceGeometryOverlay.h"

#if ENABLE_DRAW_DEBUG
#include "Components/PrimitiveComponent.h"
#include "Debug/DebugDrawService.h"
#include "Engine/Canvas.h"
#include "Engine/Engine.h"
#include "HAL/IConsoleManager.h"
#include "SceneInterface.h"
#include "SceneView.h"
#include "SonotraceGeometryReport.h"
#include "SonotraceNative.h"

namespace Sonotrace::Overlay
{
static TAutoConsoleVariable<int32> CVarShowGeometry(TEXT("Sonotrace.ShowGeometry"), 0,
	TEXT("1 draws the bounds of nearby collision: green with its acoustic materials, or red with the reason why it is excluded."));
static TAutoConsoleVariable<float> CVarShowGeometryRange(TEXT("Sonotrace.ShowGeometryRange"), 15.0f,
	TEXT("The distance from the camera, in metres, up to which Sonotrace.ShowGeometry draws."));

/** Returns the distance in front of the clipping plane, in centimetres. Canvas projection is invalid behind the camera. */
static double GetClipDistance(const FSceneView& View, const FVector& Point)
{
	constexpr double NearPlaneCentimetres = 10;
	return FVector::DotProduct(Point - View.ViewMatrices.GetViewOrigin(), View.GetViewDirection()) - NearPlaneCentimetres;
}

static void DrawClippedLine(UCanvas& Canvas, const FVector& Start, const FVector& End, const FColor& Color)
{
	const double StartDistance = GetClipDistance(*Canvas.SceneView, Start);
	const double EndDistance = GetClipDistance(*Canvas.SceneView, End);
	if (StartDistance < 0 && EndDistance < 0)
	{
		return;
	}
	const auto GetIntersection = [&] { return Start + (End - Start) * (StartDistance / (StartDistance - EndDistance)); };
	DrawDebugCanvasLine(&Canvas, StartDistance < 0 ? GetIntersection() : Start, EndDistance < 0 ? GetIntersection() : End, Color);
}

static void DrawBounds(UCanvas& Canvas, const FBox& Box, const FColor& Color)
{
	// Each bit of a corner's index selects the maximum on one axis, so an edge joins indices that differ in one bit.
	const auto GetCorner = [&Box](int32 Index)
	{
		return FVector((Index & 1) ? Box.Max.X : Box.Min.X, (Index & 2) ? Box.Max.Y : Box.Min.Y, (Index & 4) ? Box.Max.Z : Box.Min.Z);
	};
	for (int32 Corner = 0; Corner < 8; ++Corner)
	{
		for (int32 AxisBit = 1; AxisBit < 8; AxisBit *= 2)
		{
			if ((Corner & AxisBit) == 0)
			{
				DrawClippedLine(Canvas, GetCorner(Corner), GetCorner(Corner | AxisBit), Color);
			}
		}
	}
}

static void DrawOverlay(UCanvas* Canvas, APlayerController*)
{
	const FSceneView* View = Canvas && FSonotraceGeometryOverlay::IsEnabled() ? Canvas->SceneView : nullptr;
	const UWorld* World = View && View->Family && View->Family->Scene ? View->Family->Scene->GetWorld() : nullptr;
	if (!World)
	{
		return;
	}
	const double RangeCentimetres = CentimetresPerMetre * CVarShowGeometryRange.GetValueOnGameThread();
	for (const FSonotraceGeometryReportRow& Row : MakeGeometryReport(*World, View->ViewMatrices.GetViewOrigin(), RangeCentimetres))
	{
		const FColor Color = Row.bBlocksSound ? FColor::Green : FColor::Red;
		DrawBounds(*Canvas, Row.Component->Bounds.GetBox(), Color);
		if (GetClipDistance(*View, Row.Component->Bounds.Origin) > 0)
		{
			const FVector ScreenPosition = Canvas->Project(Row.Component->Bounds.Origin);
			Canvas->SetDrawColor(Color);
			Canvas->DrawText(GEngine->GetSmallFont(), Row.Description, static_cast<float>(ScreenPosition.X), static_cast<float>(ScreenPosition.Y));
		}
	}
}
}

FSonotraceGeometryOverlay::FSonotraceGeometryOverlay()
{
	// The names are show flags. A viewport has one or the other.
	const FDebugDrawDelegate Delegate = FDebugDrawDelegate::CreateStatic(&Sonotrace::Overlay::DrawOverlay);
	EditorDrawHandle = UDebugDrawService::Register(TEXT("Editor"), Delegate);
	GameDrawHandle = UDebugDrawService::Register(TEXT("Game"), Delegate);
}

FSonotraceGeometryOverlay::~FSonotraceGeometryOverlay()
{
	UDebugDrawService::Unregister(EditorDrawHandle);
	UDebugDrawService::Unregister(GameDrawHandle);
}

bool FSonotraceGeometryOverlay::IsEnabled()
{
	return Sonotrace::Overlay::CVarShowGeometry.GetValueOnGameThread() > 0;
}

void FSonotraceGeometryOverlay::ToggleEnabled()
{
	Sonotrace::Overlay::CVarShowGeometry->Set(IsEnabled() ? 0 : 1, ECVF_SetByConsole);
}
#endif
