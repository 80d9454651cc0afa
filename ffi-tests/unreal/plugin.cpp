// Runs the Unreal plugin's sources, as one translation unit like Unreal's unity build, on the mocks.
#include "plugin_sources.h"

#include "budget_tests.h"
#include "editor_tests.h"
#include "geometry_sync_tests.h"
#include "shape_tests.h"
#include "sound_tests.h"

int main() {
    const std::unique_ptr<IModuleInterface> Module = MakeSonotraceModule();
    Module->StartupModule();
    run_tests();

    // The library may be unloaded next, so a world that is still playing has to stop.
    FSession Session;
    FGame Game;
    Game.SettleAndTrace();
    Module->ShutdownModule();
    CHECK(!Game.Sonotrace.GetNative() && !IFMODStudioModule::Get().PreEndPIEEvent().IsBound());
    CHECK(UDebugDrawService::MockDelegates.empty() && UToolMenus::Get()->MockMenus.empty() && FMessageLogModule::MockListings.empty());
}
