#include "FMODStudioModule.h"
#include "Misc/CoreDelegates.h"
#include "Modules/ModuleManager.h"
#include "SonotraceEditorMenu.h"
#include "SonotraceGeometryOverlay.h"
#include "SonotraceNativeLibrary.h"

class FSonotraceModule : public IModuleInterface
{
public:
	virtual void StartupModule() override
	{
		if (!Sonotrace::LoadNativeLibrary())
		{
			return;
		}
		// Modules shut down in reverse load order, so loading FMOD here makes it outlive this module.
		[[maybe_unused]] IFMODStudioModule& Fmod = IFMODStudioModule::Get();
#if WITH_EDITOR
		Fmod.PreEndPIEEvent().AddRaw(this, &FSonotraceModule::StopWorlds);
		EditorMenu = MakeUnique<FSonotraceEditorMenu>();
#endif
#if ENABLE_DRAW_DEBUG
		GeometryOverlay = MakeUnique<FSonotraceGeometryOverlay>();
#endif
		FCoreDelegates::OnEnginePreExit.AddRaw(this, &FSonotraceModule::StopWorlds);
	}

	virtual void ShutdownModule() override
	{
		StopWorlds();
		FCoreDelegates::OnEnginePreExit.RemoveAll(this);
#if ENABLE_DRAW_DEBUG
		GeometryOverlay.Reset();
#endif
#if WITH_EDITOR
		EditorMenu.Reset();
		if (IFMODStudioModule::IsAvailable())
		{
			IFMODStudioModule::Get().PreEndPIEEvent().RemoveAll(this);
		}
#endif
		Sonotrace::UnloadNativeLibrary();
	}

private:
	void StopWorlds() { Sonotrace::OnStopWorlds().Broadcast(); }

#if WITH_EDITOR
	TUniquePtr<FSonotraceEditorMenu> EditorMenu;
#endif
#if ENABLE_DRAW_DEBUG
	TUniquePtr<FSonotraceGeometryOverlay> GeometryOverlay;
#endif
};

IMPLEMENT_MODULE(FSonotraceModule, Sonotrace)
