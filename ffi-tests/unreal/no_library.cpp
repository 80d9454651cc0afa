// Runs a game on a platform that has no library. This program does not link one.
#include "plugin_sources.h"

#include "game.h"

int main() {
    const std::unique_ptr<IModuleInterface> Module = MakeSonotraceModule();
    Module->StartupModule();
    ExpectOneLoggedProblem("has no library for this platform");
    // FSession checks that nothing else is logged.
    for (int SessionIndex = 0; SessionIndex < 2; ++SessionIndex) {
        FSession Session;
        FWallSetup Wall;
        FGame Game;
        AActor& Actor = *Game.AddCollision(&Wall).GetOwner();
        Game.Add<USonotraceGeometryComponent>(Actor).ApplyChanges();
        auto& Emitter = Game.Add<USonotraceEmitterComponent>(Actor);
        USonotraceMaterial().ApplyChanges();
        void* Instance = FGame::PlayOneShot(BehindWall);
        Game.BeginPlay(), Game.Tick();
        CHECK(stand_in_first_heard(Instance, "Occlusion") == 0 && stand_in_writes(GetFmodSystem()) == 0);
        for (const FSonotracePropagation& Propagation : {Emitter.GetPropagation(), Game.Sonotrace.TraceSound(BehindWall)}) {
            CHECK(!Propagation.bReady && Propagation.Gain.Mid == 1);
        }
        CHECK(!Game.Sonotrace.Settle() && !Game.Sonotrace.IsBuilding() && !Game.Sonotrace.StartCapture(TEXT("unused.sonocap")));

        // The game's own calls link, and fail.
        const SonoFmodMapping Mapping = sono_fmod_mapping(SONO_FMOD_OBSTRUCTION);
        CHECK(Game.Sonotrace.GetNative().fmod().set_mapping(SONO_FMOD_OBSTRUCTION, &Mapping) == SONO_ERROR_INVALID_STATE);
    }
    Module->ShutdownModule();
}
