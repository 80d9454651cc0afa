// The editor's tools, live values and profiling.
#pragma once

#include "shape_tests.h"

inline const FUIAction& GetMenuAction(const TCHAR* Label) {
    return UToolMenus::Get()->MockMenus.at("LevelEditor.MainMenu.Tools").MockSection.MockActionsByLabel.at(Label);
}

// Runs a menu command, and checks the Message Log page that it writes.
inline void CheckMenuOutput(const TCHAR* Label, const std::vector<std::string>& ExpectedLines) {
    GetMenuAction(Label).ExecuteAction.MockFunction();
    std::vector<std::string> Lines;
    for (const FTokenizedMessage& Message : FMessageLogModule::MockListings.at("Sonotrace")) Lines.push_back(Message.MockText);
    if (Lines != ExpectedLines) {
        for (const std::string& Line : Lines) std::puts(Line.c_str());
    }
    CHECK(Lines == ExpectedLines);
}

TEST(geometry_list_gives_materials_and_exclusion_reasons_before_play) {
    FSession Session;
    FWallSetup Wall;
    UBodySetup Empty, Triangles;
    AddTriangles(Triangles, CubeVertices).MockElements.Small = CubeFaces;
    FNamedPhysicalMaterial Mapped(TEXT("PM_Special"));
    FRenderMaterial Brick(TEXT("M_Brick")), Decal(TEXT("M_Decal")), Special(TEXT("M_First"), &Mapped);
    USonotraceMaterial Asset;
    Asset.MockName = TEXT("SM_Asset");
    Session.Settings.Materials.Add({&Mapped}, {&Asset});
    FGame Game, OtherWorld;
    OtherWorld.AddCollision(&Wall);
    const auto Add = [&Game](const TCHAR* Name, UBodySetup* Setup) -> UPrimitiveComponent& {
        UPrimitiveComponent& Component = Game.AddCollision(Setup);
        Component.GetOwner()->MockName = Name;
        Component.MockName = TEXT("Mesh");
        return Component;
    };
    Add(TEXT("Plain"), &Wall);
    Add(TEXT("House"), &Triangles).MockMaterials = {&Brick, &Special, &Decal};
    Game.Add<USonotraceGeometryComponent>(*Add(TEXT("Custom"), &Wall).GetOwner()).Material = &Asset;
    Add(TEXT("Disabled"), &Wall).MockCollision = ECollisionEnabled::NoCollision;
    Add(TEXT("Trigger"), &Wall).MockVisibility = ECR_Overlap;
    Add(TEXT("Capsule"), &Wall).MockObjectType = ECC_Pawn;
    Add(TEXT("Volume"), &Wall).bHiddenInGame = true;
    Add(TEXT("Shield"), &Wall).GetOwner()->MockParent = &Game.Spawn<ACharacter>();
    Game.Add<USonotraceGeometryComponent>(*Add(TEXT("Fence"), &Wall).GetOwner()).BlocksSound = ESonotraceChoice::Never;
    Add(TEXT("Fractured"), &Empty);
    Add(TEXT("Crack"), &Wall).MockMaterials = {&Decal};
    auto& Car = Game.AddCollision<USkeletalMeshComponent>(&Wall);
    Car.GetOwner()->MockName = TEXT("Car");
    Car.MockName = TEXT("Mesh");
    Game.Add<UNiagaraComponent>(Game.Spawn());
    UPrimitiveComponent& EditorHelper = Add(TEXT("Camera"), &Wall);
    EditorHelper.bIsEditorOnly = EditorHelper.bHiddenInGame = true;

    GEditor->MockContext.MockWorld = &Game.World;
    CheckMenuOutput(TEXT("List Acoustic Geometry"), {
        "Info: Disabled Mesh: excluded: its collision is disabled",
        "Info: Trigger Mesh: excluded: it does not block the Channel in Sonotrace's settings",
        "Info: Capsule Mesh: excluded: its object type is in Ignored Object Types",
        "Info: Volume Mesh: excluded: it is hidden in game",
        "Info: Shield Mesh: excluded: it belongs to a character or is attached to one",
        "Info: Fence Mesh: excluded: Blocks Sound is Never on its Sonotrace Geometry component",
        "Info: Fractured Mesh: excluded: it has no box, sphere, capsule, convex, triangle or landscape collision",
        "Info: Crack Mesh: excluded: its material's name denotes a decal or a sky box",
        "Info: Car Mesh: excluded: it is a skeletal mesh, and Include Skeletal Meshes is off",
        "Info: Plain Mesh: simple collision: generic (default)",
        "Info: House Mesh: complex collision: brick (name of M_Brick), SM_Asset (mapped from PM_Special), without the faces of M_Decal",
        "Info: Custom Mesh: simple collision: SM_Asset (Sonotrace Geometry component)",
        "Info: 3 of 12 components block sound.",
    });
    GEditor->MockContext.MockWorld = nullptr;
    CHECK(Game.SettleAndTrace().Occlusion == 1 && Game.GetStats().geometries == 3);
}

TEST(overlay_labels_nearby_geometry_and_clips_its_bounds) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    // The camera is at X = 300, inside the first box. The last two boxes are behind it, and out of range.
    Game.AddCollision(&Wall).Bounds.BoxExtent = {500, 500, 500};
    Game.AddCollision(&Wall, nullptr, {-500, 0, 0}).bHiddenInGame = true;
    Game.AddCollision(&Wall, nullptr, {400, 0, 0}).MockObjectType = ECC_Pawn;
    Game.AddCollision(&Wall, nullptr, {-1300, 0, 0}).MockVisibility = ECR_Ignore;
    FSceneInterface Scene{&Game.World};
    const FSceneViewFamily Family{&Scene};
    FSceneView View{&Family, {InFrontOfWall}};
    const FUIAction& Toggle = GetMenuAction(TEXT("Show Acoustic Geometry"));
    for (const TCHAR* ShowFlag : {TEXT("Editor"), TEXT("Game")}) {
        UCanvas Canvas;
        Canvas.SceneView = &View;
        UDebugDrawService::MockDraw(ShowFlag, Canvas);
        CHECK(Canvas.MockLines.empty() && !Toggle.MockIsChecked.MockFunction());
        Toggle.ExecuteAction.MockFunction();
        UDebugDrawService::MockDraw(ShowFlag, Canvas);
        Toggle.ExecuteAction.MockFunction();
        const std::map<std::string, FColor> ExpectedLabels{{"simple collision: generic (default)", FColor::Green}, {"excluded: it is hidden in game", FColor::Red}};
        CHECK(Canvas.MockLabels == ExpectedLabels && Canvas.MockLines.size() == 8 + 12);
        for (const auto& Line : Canvas.MockLines) CHECK(Line.Key.X < InFrontOfWall.X && Line.Value.X < InFrontOfWall.X);
    }
}

TEST(event_check_lists_3d_events_without_parameters) {
    FSession Session;
    CheckMenuOutput(TEXT("Check FMOD Events"), {"Warning: FMOD has loaded no 3D events. Build the banks, and check FMOD's Bank Output Directory."});
    void* System = IFMODStudioModule::Get().MockAuditioningSystem = stand_in_create_system();
    stand_in_load_bank(System, "event event:/Custom 3d 100\nparam Muffle 0 1 0\nevent event:/Menu 2d 0\n");
    const std::string Advice = " has none of Sonotrace's parameters, so it is never occluded. Run Prepare Selected Events on it in FMOD Studio.";
    CheckMenuOutput(TEXT("Check FMOD Events"),
                    {"Warning: event:/Custom" + Advice, "Warning: event:/Plain" + Advice, "Info: 1 of 3 3D events have Sonotrace's parameters."});
    FSonotraceParameterMapping Mapping;
    Mapping.ParameterName = TEXT("muffle");
    Session.Settings.ParameterMappings.Add(ESonotraceOutput::Obstruction, Mapping);
    CheckMenuOutput(TEXT("Check FMOD Events"), {"Warning: event:/Plain" + Advice, "Info: 2 of 3 3D events have Sonotrace's parameters."});
    FMOD_Studio_System_Release(std::exchange(IFMODStudioModule::Get().MockAuditioningSystem, nullptr));
}

TEST(components_show_live_values) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    UPrimitiveComponent& Door = Game.AddCollision(&Wall);
    Game.Player.MockPawn = &Game.Spawn<ACharacter>();
    auto& Listener = Game.Add<USonotraceListenerComponent>(*Game.Player.MockPawn);
    Listener.MockTransform.Location = InFrontOfWall;
    auto& Emitter = Game.Add<USonotraceEmitterComponent>(Game.Spawn());
    Emitter.MockTransform.Location = BehindWall;
    Game.SettleAndTrace(), Game.Tick();
    CHECK(Emitter.LivePropagation.bReady && Emitter.LivePropagation.Occlusion == 1 && Listener.LiveRoom.bAmbienceReady);
    CHECK_NEAR(Emitter.LivePropagation.WallLossDb.Mid, GetSolidLossDb(SONO_PRESET_GENERIC, 0.2), 0.01);
    Game.Destroy(*Door.GetOwner());
    Game.SettleAndTrace(), Game.Tick();
    CHECK(Emitter.LivePropagation.Occlusion == 0 && Listener.LiveRoom.Outdoors == 1);
}

TEST(a_frame_enters_profiler_scopes_and_sets_counters) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    Game.AddCollision(&Wall), Game.AddCollision(&Wall);
    FGame::PlayOneShot(BehindWall);
    Game.BeginPlay();
    Mock::Counters.clear(), Mock::EnteredScopes.clear();
    Game.Tick();
    for (const std::string Name : {"Listeners", "Geometry", "EmitterComponents", "Commit", "AudioComponents"}) {
        CHECK(Mock::EnteredScopes.contains("STAT_Sonotrace" + Name) && Mock::EnteredScopes.contains("Sonotrace_" + Name));
    }
    CHECK(Mock::Counters.at("STAT_SonotraceGeometryCount") == 2 && Mock::Counters.at("STAT_SonotraceEmitterCount") == 1);
}
