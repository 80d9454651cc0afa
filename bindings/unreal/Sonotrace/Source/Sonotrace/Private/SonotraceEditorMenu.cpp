#include "SonotraceEditorMenu.h"

#if WITH_EDITOR
#include "Components/PrimitiveComponent.h"
#include "Editor.h"
#include "FMODStudioModule.h"
#include "GameFramework/Actor.h"
#include "Logging/MessageLog.h"
#include "MessageLogModule.h"
#include "Misc/UObjectToken.h"
#include "Modules/ModuleManager.h"
#include "SonotraceEventCheck.h"
#include "SonotraceGeometryOverlay.h"
#include "SonotraceGeometryReport.h"
#include "ToolMenus.h"

#define LOCTEXT_NAMESPACE "Sonotrace"

namespace Sonotrace::EditorMenu
{
static const TCHAR* const LogListingName = TEXT("Sonotrace");

static void ListGeometry()
{
	const UWorld* World = GEditor->PlayWorld;
	World = World ? World : GEditor->GetEditorWorldContext().World();
	if (!World)
	{
		return;
	}
	const TArray<FSonotraceGeometryReportRow> Rows = MakeGeometryReport(*World, FVector::ZeroVector, MAX_dbl);
	FMessageLog Log(LogListingName);
	Log.NewPage(LOCTEXT("GeometryPage", "Geometry"));
	int32 BlockingCount = 0;
	for (const bool bBlocksSound : {false, true})
	{
		for (const FSonotraceGeometryReportRow& Row : Rows)
		{
			if (Row.bBlocksSound == bBlocksSound)
			{
				// Clicking an actor's token selects it. BSP has no actor.
				const UObject* Owner = Row.Component->GetOwner();
				const FString Text = FString::Printf(TEXT("%s: %s"), *Row.Component->GetName(), *Row.Description);
				Log.Info()->AddToken(FUObjectToken::Create(Owner ? Owner : Row.Component))->AddToken(FTextToken::Create(FText::FromString(Text)));
				BlockingCount += bBlocksSound ? 1 : 0;
			}
		}
	}
	Log.Info(FText::FromString(FString::Printf(TEXT("%d of %d components block sound."), BlockingCount, Rows.Num())));
	Log.Open(EMessageSeverity::Info, true);
}

static void ListUndrivenEvents()
{
	// In the editor, the auditioning system has all banks loaded.
	const FMOD::Studio::System* System = IFMODStudioModule::Get().GetStudioSystem(EFMODSystemContext::Auditioning);
	const FSonotraceEventCheck Result = System ? CheckEvents(*System) : FSonotraceEventCheck();
	FMessageLog Log(LogListingName);
	Log.NewPage(LOCTEXT("EventsPage", "FMOD Events"));
	for (const FString& Path : Result.UndrivenEventPaths)
	{
		Log.Warning(FText::FromString(FString::Printf(
			TEXT("%s has none of Sonotrace's parameters, so it is never occluded. Run Prepare Selected Events on it in FMOD Studio."), *Path)));
	}
	if (Result.SpatialEventCount == 0)
	{
		Log.Warning(LOCTEXT("NoEvents", "FMOD has loaded no 3D events. Build the banks, and check FMOD's Bank Output Directory."));
	}
	else
	{
		const int32 DrivenCount = Result.SpatialEventCount - Result.UndrivenEventPaths.Num();
		Log.Info(FText::FromString(FString::Printf(TEXT("%d of %d 3D events have Sonotrace's parameters."), DrivenCount, Result.SpatialEventCount)));
	}
	Log.Open(EMessageSeverity::Info, true);
}
}

FSonotraceEditorMenu::FSonotraceEditorMenu()
{
	FModuleManager::LoadModuleChecked<FMessageLogModule>("MessageLog").RegisterLogListing(Sonotrace::EditorMenu::LogListingName, LOCTEXT("Name", "Sonotrace"));
	UToolMenus::RegisterStartupCallback(FSimpleMulticastDelegate::FDelegate::CreateRaw(this, &FSonotraceEditorMenu::RegisterMenuEntries));
}

FSonotraceEditorMenu::~FSonotraceEditorMenu()
{
	UToolMenus::UnRegisterStartupCallback(this);
	UToolMenus::UnregisterOwner(this);
	if (FModuleManager::Get().IsModuleLoaded("MessageLog"))
	{
		FModuleManager::LoadModuleChecked<FMessageLogModule>("MessageLog").UnregisterLogListing(Sonotrace::EditorMenu::LogListingName);
	}
}

void FSonotraceEditorMenu::RegisterMenuEntries()
{
	FToolMenuOwnerScoped OwnerScoped(this);
	FToolMenuSection& Section = UToolMenus::Get()->ExtendMenu("LevelEditor.MainMenu.Tools")->AddSection("Sonotrace", LOCTEXT("Name", "Sonotrace"));
#if ENABLE_DRAW_DEBUG
	Section.AddMenuEntry("SonotraceShowGeometry", LOCTEXT("ShowGeometry", "Show Acoustic Geometry"),
		LOCTEXT("ShowGeometryTip", "Labels nearby collision in the viewport with its acoustic materials, or the reason why it is excluded."), FSlateIcon(),
		FUIAction(FExecuteAction::CreateStatic(&FSonotraceGeometryOverlay::ToggleEnabled), FCanExecuteAction(), FIsActionChecked::CreateStatic(&FSonotraceGeometryOverlay::IsEnabled)),
		EUserInterfaceActionType::ToggleButton);
#endif
	Section.AddMenuEntry("SonotraceListGeometry", LOCTEXT("ListGeometry", "List Acoustic Geometry"),
		LOCTEXT("ListGeometryTip", "Lists all loaded collision in the Message Log with its acoustic materials, or the reason why it is excluded."), FSlateIcon(),
		FUIAction(FExecuteAction::CreateStatic(&Sonotrace::EditorMenu::ListGeometry)));
	Section.AddMenuEntry("SonotraceCheckEvents", LOCTEXT("CheckEvents", "Check FMOD Events"),
		LOCTEXT("CheckEventsTip", "Lists the 3D events that have none of Sonotrace's parameters."), FSlateIcon(),
		FUIAction(FExecuteAction::CreateStatic(&Sonotrace::EditorMenu::ListUndrivenEvents)));
}

#undef LOCTEXT_NAMESPACE
#endif
