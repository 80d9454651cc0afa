// FMOD parameters, Blueprint results and play sessions.
#pragma once

#include <filesystem>

#include "shape_tests.h"

TEST(one_shots_are_occluded_from_the_first_sample) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    Game.AddCollision(&Wall);
    Game.BeginPlay();
    void *Occluded = FGame::PlayOneShot(BehindWall), *Unoccluded = FGame::PlayOneShot({200, 100, 0});
    Game.Tick();
    CHECK(stand_in_first_heard(Occluded, "Occlusion") == 1 && stand_in_first_heard(Unoccluded, "Occlusion") == 0);

    void* Later = FGame::PlayOneShot(BehindWall);
    Game.Tick();
    CHECK(stand_in_first_heard(Later, "Occlusion") == 1 && stand_in_first_heard(Later, "GainHigh") < -10);

    void* Streamed = FGame::PlayOneShot(BehindWall);
    FWorldDelegates::LevelAddedToWorld.Broadcast(nullptr, &Game.World);
    FMOD_Studio_System_Update(GetFmodSystem());
    CHECK(stand_in_first_heard(Streamed, "Occlusion") == 1);
}

TEST(listener_component_sets_the_position_and_ignores_its_pawn) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    UPrimitiveComponent& Component = Game.AddCollision(&Wall);
    APawn& Pawn = Game.Spawn<APawn>();
    auto& Listener = Game.Add<USonotraceListenerComponent>(Pawn);
    Listener.MockTransform.Location = {-100, 0, 0};
    CHECK(Game.SettleAndTrace().Occlusion == 1);  // Not this player's pawn.
    Game.Player.MockPawn = &Pawn;
    const FSonotracePropagation Propagation = Game.SettleAndTrace();
    CHECK(Propagation.Occlusion == 0);
    CHECK_NEAR(Propagation.PathLengthMetres, 2, 0.001);
    CHECK_NEAR(Propagation.Direction.X, -1, 0.001);

    Game.Destroy(*Component.GetOwner());
    Game.AddCollision(&Wall, &Pawn).MockTransform.Location.X = -200;
    CHECK(Game.SettleAndTrace().Occlusion == 0);
    Listener.bIgnoreOwnActor = false;
    CHECK(Game.SettleAndTrace().Occlusion == 1);
}

TEST(each_local_player_has_a_listener_and_fmod_gets_the_best) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    Game.AddCollision(&Wall);
    APlayerController Remote, Second;
    Remote.bMockLocal = false;
    Second.MockCamera = {-100, 0, 0};
    Game.World.MockControllers = {&Game.Player, &Remote, &Second};
    auto& Sound = Game.Add<UFMODAudioComponent>(Game.Spawn());
    Sound.MockTransform.Location = BehindWall;
    void* Instance = FGame::PlayNewInstance(Sound);
    Game.SettleAndTrace();
    CHECK(Game.GetStats().listeners == 2 && stand_in_value(Instance, "Occlusion") == 0);
    CHECK(Game.Sonotrace.GetSoundPropagation(&Sound, 0).Occlusion == 1);
    CHECK(Game.Sonotrace.GetSoundPropagation(&Sound, 1).bReady && Game.Sonotrace.GetSoundPropagation(&Sound, 1).Occlusion == 0);
    CHECK(!Game.Sonotrace.GetSoundPropagation(&Sound, 2).bReady && !Game.Sonotrace.GetSoundPropagation(&Sound, -1).bReady);

    // As when simulating in the editor.
    Game.World.MockControllers.Reset();
    stand_in_move_listener(GetFmodSystem(), 0, 0, 0, 3);
    CHECK(Game.SettleAndTrace().Occlusion == 1 && Game.GetStats().listeners == 1);
}

TEST(only_large_actors_occlude_their_own_sounds) {
    FSession Session;
    for (const bool bWithEmitter : {false, true}) {
        for (const float Size : {200.f, 1000.f}) {
            FWallSetup Wall(Size);
            FGame Game;
            UPrimitiveComponent& Component = Game.AddCollision(&Wall);
            Component.Bounds.BoxExtent = {10, Size / 2, Size / 2};
            auto& Sound = Game.Add<UFMODAudioComponent>(*Component.GetOwner());
            Sound.MockTransform.Location.X = -30;
            Sound.OcclusionDetails.bEnableOcclusion = true;
            if (bWithEmitter) Game.Add<USonotraceEmitterComponent>(*Component.GetOwner());
            Game.BeginPlay(), Game.Tick();
            for (int Play = 0; Play < 2; ++Play) {
                void *Own = FGame::PlayNewInstance(Sound), *Other = FGame::PlayOneShot(Sound.GetComponentLocation());
                Game.Tick();
                CHECK(stand_in_first_heard(Own, "Occlusion") == (Size > 400 ? 1 : 0) && stand_in_first_heard(Other, "Occlusion") == 1);
                Game.Tick();
                CHECK(stand_in_value(Own, "Occlusion") == (Size > 400 ? 1 : 0) && !Sound.OcclusionDetails.bEnableOcclusion);
                FMOD_Studio_EventInstance_Stop(Own, 1), FMOD_Studio_EventInstance_Stop(Other, 1);
                Game.Tick();
            }
        }
    }
}

TEST(emitter_component_applies_settings_and_sends_points_to_niagara) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    Game.AddCollision(&Wall);
    AActor& Radio = Game.Spawn();
    Game.Add<UFMODAudioComponent>(Radio);
    auto& Sound = Game.Add<UFMODAudioComponent>(Radio);
    auto& Emitter = Game.Add<USonotraceEmitterComponent>(Radio);
    auto& Niagara = Game.Add<UNiagaraComponent>(Radio);
    Sound.MockTransform.Location = BehindWall;
    Emitter.MockParent = &Sound;
    Emitter.MockChildren = {&Niagara};
    Emitter.Visualisation = {64, 1};
    void* Instance = FGame::PlayNewInstance(Sound);
    Game.BeginPlay(), Game.Tick(), Game.Tick();
    CHECK(Game.GetStats().emitters == 1 && Emitter.GetPropagation().Occlusion == 1 && stand_in_first_heard(Instance, "Occlusion") == 1);

    // A square of 10 m at 2.9 m takes up 27% of all directions, which is 17 rays.
    const TArray<FVector> Points = Niagara.MockArrays.at(L"SonotracePoints");
    CHECK(Points.Num() == Emitter.GetPoints().Num());
    CHECK_NEAR(Points.Num(), 17, 3);
    for (const FVector& Point : Points) CHECK_NEAR(Point.X, -10, 2);

    Emitter.Tuning.LayerMask = 0;
    Emitter.Visualisation = {};
    Game.Tick();
    CHECK(stand_in_value(Instance, "Occlusion") == 0 && Niagara.MockArrays.at(L"SonotracePoints").Num() == 0);
    Emitter.Tuning.SpreadMetres = -1;
    Game.Tick(), Game.Tick();
    ExpectOneLoggedProblem("occlusion_spread");
}

TEST(blueprints_read_the_room) {
    FSession Session;
    UBodySetup Shell;
    AddTriangles(Shell, CubeVertices).MockElements.Small = CubeFaces;
    FGame Game;
    CHECK(!Game.Sonotrace.GetRoom().bAmbienceReady && !Game.Sonotrace.TraceSound(BehindWall).bReady && !Game.Sonotrace.Settle());
    Game.SettleAndTrace();
    CHECK(Game.Sonotrace.GetRoom().bAmbienceReady && Game.Sonotrace.GetRoom().Outdoors == 1 && !Game.Sonotrace.IsBuilding());

    // Eyring's formula for a cube of 10 m.
    Game.AddCollision(&Shell).MockTransform.Scale = {10, 10, 10};
    Game.SettleAndTrace();
    const double Expected = 0.161 * 1000 / (600 * -std::log(1 - sono_material_def().absorption[1]));
    CHECK(Game.Sonotrace.GetRoom().bReverbReady && Game.Sonotrace.GetRoom().Outdoors == 0 && stand_in_value(GetFmodSystem(), "Outdoors") == 0);
    CHECK_NEAR(Game.Sonotrace.GetRoom().DecaySeconds.Mid, Expected, 0.15 * Expected);
}

TEST(debug_drawing_shows_the_path_and_names_the_wall) {
    FSession Session;
    FWallSetup Wall(400);
    FGame Game;
    Game.AddCollision(&Wall).GetOwner()->MockName = TEXT("Partition");
    FGame::PlayOneShot(BehindWall);
    Game.BeginPlay(), Game.Tick();
    CHECK(Mock::LineEnds.empty());
    Mock::Console.at(L"Sonotrace.Debug") = 2;
    Game.Tick();
    Mock::Console.at(L"Sonotrace.Debug") = 0;
    CHECK(Mock::DrawnText.starts_with("occlusion 1.00") && Mock::DrawnText.find("\nPartition, ") != std::string::npos);
    CHECK(Mock::LineEnds.front().Key == FColor::Orange && Mock::LineEnds.back().Key == FColor::Cyan);
    CHECK_NEAR(Mock::LineEnds.front().Value.X, 10, 0.1);
    CHECK_NEAR(Mock::LineEnds.back().Value.X, BehindWall.X, 0.1);
}

TEST(focused_world_drives_fmod_and_a_server_has_no_simulation) {
    FSession Session;
    FWallSetup Wall;
    FGame Open, Walled, Server;
    Server.World.MockNetMode = NM_DedicatedServer;
    Open.BeginPlay(), Walled.BeginPlay(), Server.BeginPlay();
    Walled.AddCollision(&Wall);
    for (const bool bWalled : {true, false, true}) {
        Open.World.MockViewport.bMockFocus = !bWalled;
        Walled.World.MockViewport.bMockFocus = bWalled;
        Open.Tick(), Walled.Tick();
        void* Instance = FGame::PlayOneShot(BehindWall);
        FWorldDelegates::OnWorldTickEnd.Broadcast(&Open.World, LEVELTICK_All, 0);
        Walled.Tick();
        CHECK(stand_in_first_heard(Instance, "Occlusion") == (bWalled ? 1 : 0));
    }
    CHECK(Open.GetStats().geometries == 0 && !Server.Sonotrace.GetNative());
}

TEST(new_map_drives_fmod_after_travel) {
    FSession Session;
    FWallSetup Wall;
    auto Old = std::make_unique<FGame>();
    FGame New;
    New.AddCollision(&Wall);
    Old->SettleAndTrace(), New.SettleAndTrace();
    Old.reset();
    void* Instance = FGame::PlayOneShot(BehindWall);
    New.Tick();
    CHECK(stand_in_first_heard(Instance, "Occlusion") == 1);
}

TEST(repeated_sessions_stop_before_fmod_and_release_everything) {
    FWallSetup Wall;
    for (int SessionIndex = 0; SessionIndex < 20; ++SessionIndex) {
        FSession Session;
        FGame Game;
        UPrimitiveComponent& Component = Game.AddCollision(&Wall);
        auto& Emitter = Game.Add<USonotraceEmitterComponent>(Game.Spawn());
        void* Instance = FGame::PlayOneShot(BehindWall);
        Game.BeginPlay(), Game.Tick();
        CHECK(stand_in_first_heard(Instance, "Occlusion") == 1);
        const sono::WorldRef Native = Game.Sonotrace.GetNative();
        FGame::Move(Component, {{0, 2000, 0}});
        FWorldDelegates::OnWorldTickEnd.Broadcast(&Game.World, LEVELTICK_All, 0);
        Session.EndPlayInEditor();

        CHECK(Native.stats().code == SONO_ERROR_INVALID_HANDLE && !Emitter.GetNative() && !Emitter.GetPropagation().bReady);
        CHECK(!Component.TransformUpdated.IsBound() && !UActorComponent::GlobalCreatePhysicsDelegate.IsBound());
        CHECK(!FWorldDelegates::OnWorldTickEnd.IsBound());
    }
}

TEST(blueprint_queries_work_without_fmod) {
    FSession Session;
    Session.EndPlayInEditor();
    FWallSetup Wall;
    FGame Game;
    Game.AddCollision(&Wall);
    CHECK(Game.SettleAndTrace().Occlusion == 1);
}

TEST(capture_is_written_to_the_saved_directory) {
    FSession Session;
    FGame Game;
    Game.BeginPlay();
    CHECK(Game.Sonotrace.StartCapture(TEXT("playtest.sonocap")));
    Game.Tick();
    CHECK(Game.Sonotrace.StopCapture() && std::filesystem::file_size("playtest.sonocap") > 0);
}

TEST(editor_defaults_and_enumerations_match_the_library) {
    const USonotraceSettings Settings;
    const SonoWorldDef World = sono_world_def(), Made = Settings.MakeWorldDef();
    CHECK(Made.loss_scale == World.loss_scale && Made.air_absorption == World.air_absorption && Made.threads == World.threads);
    CHECK(Made.smoothing_seconds == World.smoothing_seconds && Made.path_range == World.path_range && Made.budget_ms == World.budget_ms);

    SonoEmitterSettings Default = sono_emitter_def().settings, Tuned = Default;
    Settings.Sounds.ApplyTo(Tuned);
    CHECK(!Sonotrace::AssignIfChanged(Default, Tuned));

    // The enumerators' names, in the order of the header that declares them.
    const char* const Names[] = {PRESET_NAMES};
    for (SonoPreset Preset = 1; Preset < SONO_PRESET_COUNT; ++Preset) CHECK(sono::preset_named_in(Names[Preset]) == Preset);
    const std::string OutputNames[] = {OUTPUT_NAMES};
    for (SonoFmodOutput Output = 0; Output < SONO_FMOD_OUTPUT_COUNT; ++Output) CHECK(OutputNames[Output] == sono_fmod_output_name(Output));
}

TEST(retriggered_audio_component_stays_occluded) {
    FSession Session;
    FWallSetup Wall;
    for (const bool bWithEmitter : {false, true}) {
        FGame Game;
        Game.AddCollision(&Wall);
        auto& Sound = Game.Add<UFMODAudioComponent>(Game.Spawn());
        Sound.MockTransform.Location = BehindWall;
        if (bWithEmitter) Game.Add<USonotraceEmitterComponent>(*Sound.GetOwner());
        Game.BeginPlay(), Game.Tick();
        // The cache is filled again in the third frame, as GetParameter does after SetEvent. A trigger in every frame
        // keeps the instance in STARTING at each commit, so the library cannot detect the restarts.
        for (int Frame = 0; Frame < 6; ++Frame) {
            if (Frame == 0) Sound.MockCacheDefaultParameterValues();
            Sound.Play();
            if (Frame == 2) Sound.MockCacheDefaultParameterValues();
            Game.Tick();
            CHECK(stand_in_first_heard(Sound.StudioInstance, "Occlusion") == 1 && stand_in_first_heard(Sound.StudioInstance, "GainHigh") < -10);
        }
        Sound.Release();
    }
}

TEST(cached_values_set_by_the_game_are_kept) {
    FSession Session;
    FGame Game;
    Game.BeginPlay();
    SonoFmodMapping Disabled = sono_fmod_mapping(SONO_FMOD_ENERGY);
    Disabled.enabled = false;
    CHECK_OK(Game.Sonotrace.GetNative().fmod().set_mapping(SONO_FMOD_ENERGY, &Disabled));
    auto& Sound = Game.Add<UFMODAudioComponent>(Game.Spawn());
    Sound.MockCacheDefaultParameterValues();
    Sound.ParameterCache.Add("Energy", 0.25f);
    for (int InstanceIndex = 0; InstanceIndex < 2; ++InstanceIndex) {
        Sound.Play();
        Game.Tick();
        CHECK(stand_in_first_heard(Sound.StudioInstance, "Energy") == 0.25f && Sound.ParameterCache.Num() == 1);
        Sound.Release();
    }
}

TEST(settings_map_outputs_to_other_parameters) {
    FSession Session;
    stand_in_load_bank(GetFmodSystem(), "event event:/Custom 3d 100\nparam Clarity 0 100 100\nparam Muffle 0 10 0\nparam Energy 0 1 0.5\n");
    FSonotraceParameterMapping Clarity, Muffle, Disabled;
    Clarity.ParameterName = TEXT("clarity");
    Clarity.bInvert = Clarity.bFitParameterRange = true;
    Muffle.ParameterName = TEXT("Muffle");
    Muffle.bOverrideRanges = true;
    Muffle.OutputMin = -200, Muffle.OutputMax = -100, Muffle.ParameterMin = 1, Muffle.ParameterMax = 7;
    Disabled.bEnabled = false;
    Session.Settings.ParameterMappings.Add(ESonotraceOutput::Occlusion, Clarity);
    Session.Settings.ParameterMappings.Add(ESonotraceOutput::GainLow, Muffle);
    Session.Settings.ParameterMappings.Add(ESonotraceOutput::Energy, Disabled);
    FWallSetup Wall;
    FGame Game;
    Game.AddCollision(&Wall);
    auto& Sound = Game.Add<UFMODAudioComponent>(Game.Spawn());
    Sound.MockTransform.Location = BehindWall;
    Sound.MockEventPath = "event:/Custom";
    Sound.MockCacheDefaultParameterValues();
    Game.BeginPlay();
    for (int Frame = 0; Frame < 3; ++Frame) {
        Sound.Play();
        Game.Tick();
        // GainLow is at least -80 dB, which is above OutputMax.
        CHECK(stand_in_first_heard(Sound.StudioInstance, "Clarity") == 0 && stand_in_first_heard(Sound.StudioInstance, "Muffle") == 7);
        CHECK(stand_in_first_heard(Sound.StudioInstance, "Energy") == 0.5f && Sound.ParameterCache.Contains("Energy"));
    }
}

TEST(invalid_mapping_is_logged_with_its_output) {
    FSession Session;
    FSonotraceParameterMapping EmptyRange;
    EmptyRange.bOverrideRanges = true;
    EmptyRange.OutputMax = EmptyRange.OutputMin;
    Session.Settings.ParameterMappings.Add(ESonotraceOutput::ReverbSend, EmptyRange);
    FGame Game;
    Game.BeginPlay();
    ExpectOneLoggedProblem("The entry for ReverbSend in Parameter Mappings is ignored");
}
