// Each kind of collision is converted with the expected position, thickness and material.
#pragma once

#include "game.h"

// A cube of 1 m around the origin, with its faces wound outwards: -X first, then +X.
inline const TArray<FVector> CubeVertices = {{-50, -50, -50}, {50, -50, -50}, {-50, 50, -50}, {50, 50, -50},
                                            {-50, -50, 50},  {50, -50, 50},  {-50, 50, 50},  {50, 50, 50}};
inline const TArray<std::array<uint16, 3>> CubeFaces = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                                                        {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};

inline Chaos::FTriangleMeshImplicitObject& AddTriangles(UBodySetup& Setup, const TArray<FVector>& Vertices) {
    const auto Mesh = std::make_shared<Chaos::FTriangleMeshImplicitObject>();
    Mesh->MockParticles.Points = Vertices;
    Setup.TriMeshGeometries.Add({Mesh});
    return *Mesh;
}

inline void CheckThickness(UBodySetup& Setup, const FTransform& Transform, double Metres) {
    FGame Game;
    Game.AddCollision(&Setup).MockTransform = Transform;
    // Spheres and capsules are made of triangles, and 0.1 dB is 1% of the thickness.
    CHECK_NEAR(Game.SettleAndTrace().WallLossDb.Mid, GetSolidLossDb(SONO_PRESET_GENERIC, Metres), 0.1);
}

TEST(simple_collision_keeps_its_size_through_both_transforms) {
    FSession Session;
    UBodySetup Box, Sphere, Capsule;
    Box.AggGeom.BoxElems.Add({{{{}, 90}}, 400, 30, 400});
    CheckThickness(Box, {}, 0.3);
    CheckThickness(Box, {{}, 0, {-2, 1, 1}}, 0.6);
    CheckThickness(Box, {{}, 90}, 4);

    Sphere.AggGeom.SphereElems.Add({{{{0, 500, 0}}}, 80});
    CheckThickness(Sphere, {}, 0);
    CheckThickness(Sphere, {{0, -500, 0}}, 1.6);

    // Its straight part ends 1 m above its centre, and its cap 1.4 m above.
    Capsule.AggGeom.SphylElems.Add({{}, 40, 200});
    CheckThickness(Capsule, {{0, 0, -99}}, 0.8);
    CheckThickness(Capsule, {{0, 0, -141}}, 0);
}

TEST(hulls_are_solid_with_either_winding) {
    FSession Session;
    for (const bool bStored : {true, false}) {
        FKConvexElem Hull;
        Hull.VertexData = CubeVertices;
        for (const auto& [A, B, C] : CubeFaces) {
            for (const int32 Corner : {A, C, B}) (bStored ? Hull.IndexData : Hull.MockHull).Add(Corner);
        }
        Hull.MockTransform.Scale.X = 1.5;
        UBodySetup Setup;
        Setup.AggGeom.ConvexElems.Add(Hull);
        CheckThickness(Setup, {}, 1.5);
    }
}

TEST(complex_collision_is_used_as_fallback_or_on_request) {
    FSession Session;
    UBodySetup Setup;
    AddTriangles(Setup, CubeVertices).MockElements.Small = CubeFaces;
    CheckThickness(Setup, {}, 1);
    Setup.AggGeom.BoxElems.Add({{}, 300, 300, 300});
    CheckThickness(Setup, {}, 3);
    Setup.CollisionTraceFlag = CTF_UseComplexAsSimple;
    CheckThickness(Setup, {}, 1);
    Setup.CollisionTraceFlag = CTF_UseSimpleAndComplex;
    Session.Settings.bPreferComplexCollision = true;
    CheckThickness(Setup, {}, 1);
}

TEST(each_face_has_its_slots_material) {
    FSession Session;
    FNamedPhysicalMaterial Glass(TEXT("PM_Glass")), Brick(TEXT("PM_OldBricks02"));
    FRenderMaterial GlassSlot(TEXT("M_First"), &Glass), BrickSlot(TEXT("M_Second"), &Brick);
    UBodySetup Setup;
    auto& Mesh = AddTriangles(Setup, {{0, -400, -400}, {0, 400, -400}, {0, 400, 400}, {0, -400, 400}});
    Mesh.MockElements.Large = {{0, 1, 2}, {0, 2, 3}};
    Mesh.MockSlots = {0, 1};
    FGame Game;
    Game.AddCollision(&Setup).MockMaterials = {&GlassSlot, &BrickSlot};
    Game.Player.MockCamera.Z = -100;
    CHECK_NEAR(Game.SettleAndTrace({-300, 0, -100}).WallLossDb.Mid, GetSurfaceLossDb(SONO_PRESET_GLASS), 0.01);
    Game.Player.MockCamera.Z = 100;
    CHECK_NEAR(Game.SettleAndTrace({-300, 0, 100}).WallLossDb.Mid, GetSurfaceLossDb(SONO_PRESET_BRICK), 0.01);
}

TEST(a_material_comes_from_the_component_then_the_settings_then_its_name) {
    FSession Session;
    FWallSetup Wall;
    FNamedPhysicalMaterial Listed(TEXT("PM_Concrete")), Named(TEXT("PM_Wood")), Unknown(TEXT("DefaultPhysicalMaterial"));
    USonotraceMaterial Custom, Cloth;
    Custom.Preset = ESonotracePreset::Custom;
    Custom.LossDb.Mid = 12;
    Cloth.Preset = ESonotracePreset::Cloth;
    Session.Settings.Materials.Add({&Listed}, {&Custom});
    Session.Settings.DefaultMaterial = {&Cloth};

    FGame Game;
    UPrimitiveComponent& Component = Game.AddCollision(&Wall);
    const auto GetLossWith = [&](UPhysicalMaterial& Physical) {
        Component.BodyInstance.SetPhysMaterialOverride(&Physical);
        Game.Sonotrace.RefreshActor(Component.GetOwner());
        return Game.SettleAndTrace().WallLossDb.Mid;
    };
    CHECK_NEAR(GetLossWith(Named), GetSolidLossDb(SONO_PRESET_WOOD, 0.2), 0.01);
    CHECK_NEAR(GetLossWith(Unknown), GetSolidLossDb(SONO_PRESET_CLOTH, 0.2), 0.01);
    CHECK_NEAR(GetLossWith(Listed), 12, 0.01);

    Custom.LossDb.Mid = 33;
    FPropertyChangedEvent Edit;
    Custom.PostEditChangeProperty(Edit);
    CHECK_NEAR(Game.SettleAndTrace().WallLossDb.Mid, 33, 0.01);

    auto& Override = Game.Add<USonotraceGeometryComponent>(*Component.GetOwner());
    Override.Material = &Cloth;
    Override.bHollow = true;
    CHECK_NEAR(Game.SettleAndTrace().WallLossDb.Mid, 2 * GetSurfaceLossDb(SONO_PRESET_CLOTH), 0.01);
}

TEST(invalid_material_is_logged_and_still_blocks) {
    FSession Session;
    FWallSetup Wall;
    USonotraceMaterial Bad;
    Bad.MockName = TEXT("SM_Bad");
    Bad.Preset = ESonotracePreset::Custom;
    Bad.Absorption.Low = 2;
    Session.Settings.DefaultMaterial = {&Bad};
    CheckThickness(Wall, {}, 0.2);
    ExpectOneLoggedProblem("SM_Bad: def.absorption");
}

TEST(landscape_has_its_heights_holes_and_layers) {
    FSession Session;
    FNamedPhysicalMaterial Snow(TEXT("PM_Snow"));
    for (const double Mirror : {1, -1}) {
        // Three cells of 10 m by 20 m along X, 5 m above the component: snow, a hole, and one with no material.
        const auto Field = std::make_shared<Chaos::FHeightField>();
        *Field = {4, {10, 10, 10, 10, 10, 10, 10, 10}, {0, 255, 9}, {1000 * Mirror, 2000, 50}};
        FGame Game;
        auto& Landscape = Game.AddCollision<ULandscapeHeightfieldCollisionComponent>(nullptr);
        Landscape.HeightfieldRef = {std::make_shared<ULandscapeHeightfieldCollisionComponent::FHeightfieldGeometryRef>()};
        Landscape.HeightfieldRef->HeightfieldGeometry = {Field};
        Landscape.CookedPhysicalMaterials = {&Snow};
        Landscape.bHiddenInGame = true;
        Landscape.MockTransform = {{0, 0, 100}, 0, {100 * Mirror, 100, 100}};
        const auto GetLossAt = [&](double X, double Height) {
            Game.Player.MockCamera = {X * Mirror, 1800, 900};
            return Game.SettleAndTrace({X * Mirror, 1800, Height}).WallLossDb.Mid;
        };
        CHECK(GetLossAt(500, 610) == 0);
        CHECK_NEAR(GetLossAt(500, 590), GetSurfaceLossDb(SONO_PRESET_SNOW), 0.01);
        CHECK(GetLossAt(1500, 0) == 0);
        CHECK_NEAR(GetLossAt(2500, 0), GetSurfaceLossDb(SONO_PRESET_SOIL), 0.01);
    }
}

TEST(an_asset_has_one_mesh_until_it_is_cooked_again_or_unused) {
    FSession Session;
    UBodySetup Setup;
    auto& Mesh = AddTriangles(Setup, CubeVertices);
    Mesh.MockElements.Small = CubeFaces;
    FGame Game;
    UPrimitiveComponent &First = Game.AddCollision(&Setup), &Second = Game.AddCollision(&Setup);
    Second.MockTransform.Location.Y = 900;
    Game.SettleAndTrace();
    CHECK(Game.GetStats().meshes == 1 && Game.GetStats().geometries == 2);

    for (int32 Index = 0; Index < CubeVertices.Num(); ++Index) Mesh.MockParticles.Points[Index].X *= 2;
    ++Setup.BodySetupGuid.A;
    UActorComponent::GlobalDestroyPhysicsDelegate.Broadcast(&First);
    UActorComponent::GlobalCreatePhysicsDelegate.Broadcast(&First);
    CHECK_NEAR(Game.SettleAndTrace().WallLossDb.Mid, GetSolidLossDb(SONO_PRESET_GENERIC, 2), 0.01);

    Game.Destroy(*First.GetOwner()), Game.Destroy(*Second.GetOwner());
    CHECK(Game.SettleAndTrace().Occlusion == 0 && Game.GetStats().meshes == 0 && Game.GetStats().geometries == 0);
}

TEST(landscape_with_one_material_keeps_its_holes) {
    FSession Session;
    FGame Game;
    auto& Landscape = Game.AddCollision<ULandscapeHeightfieldCollisionComponent>(nullptr);
    Landscape.HeightfieldRef = {std::make_shared<ULandscapeHeightfieldCollisionComponent::FHeightfieldGeometryRef>()};
    Landscape.HeightfieldRef->HeightfieldGeometry = {std::make_shared<Chaos::FHeightField>(Chaos::FHeightField{3, {0, 0, 0, 0, 0, 0}, {0, 255}, {1000, 1000, 1}})};
    for (const double X : {500, 1500}) {
        Game.Player.MockCamera = {X, 300, 100};
        CHECK_NEAR(Game.SettleAndTrace({X, 300, -100}).WallLossDb.Mid, X < 1000 ? GetSurfaceLossDb(SONO_PRESET_SOIL) : 0, 0.01);
    }
}

TEST(instanced_meshes_keep_their_physical_materials) {
    FSession Session;
    FNamedPhysicalMaterial Glass(TEXT("PM_Glass"));
    FRenderMaterial Slot(TEXT("M_First"), &Glass);
    UBodySetup FromSetup, FromSlot, Triangles;
    FromSetup.AggGeom.BoxElems = FromSlot.AggGeom.BoxElems = {{{}, 100, 100, 100}};
    FromSetup.PhysMaterial = &Glass;
    AddTriangles(Triangles, CubeVertices).MockElements.Small = CubeFaces;
    for (UBodySetup* Setup : {&FromSetup, &FromSlot, &Triangles}) {
        FGame Game;
        auto& Instanced = Game.AddCollision<UInstancedStaticMeshComponent>(Setup);
        Instanced.MockMaterials = Setup == &FromSetup ? TArray<UMaterialInterface*>{} : TArray<UMaterialInterface*>{&Slot};
        // 1 cm thick, to stay below the maximum loss.
        Instanced.AddInstance({{}, 0, {0.01, 1, 1}});
        CHECK_NEAR(Game.SettleAndTrace().WallLossDb.Mid, GetSolidLossDb(SONO_PRESET_GLASS, 0.01), 0.01);
    }
}

TEST(render_material_name_is_the_fallback) {
    FSession Session;
    FWallSetup Wall;
    FNamedPhysicalMaterial Wood(TEXT("PM_Wood")), EngineDefault(TEXT("DefaultPhysicalMaterial"));
    const auto GetLossDb = [&Wall](UPhysicalMaterial& PhysicalMaterial) {
        FRenderMaterial Tank(TEXT("M_WaterTank_Steel"), &PhysicalMaterial);
        FGame Game;
        Game.AddCollision(&Wall).MockMaterials = {&Tank};
        return Game.SettleAndTrace().WallLossDb.Mid;
    };
    CHECK_NEAR(GetLossDb(Wood), GetSolidLossDb(SONO_PRESET_WOOD, 0.2), 0.01);
    CHECK_NEAR(GetLossDb(EngineDefault), GetSolidLossDb(SONO_PRESET_STEEL, 0.2), 0.01);
    Session.Settings.bMatchRenderMaterialNames = false;
    CHECK_NEAR(GetLossDb(EngineDefault), GetSolidLossDb(SONO_PRESET_GENERIC, 0.2), 0.01);
}

TEST(decals_are_excluded_unless_forced) {
    FSession Session;
    FWallSetup Wall;
    FNamedPhysicalMaterial Concrete(TEXT("PM_Concrete"));
    FRenderMaterial Decal(TEXT("M_Decal_Crack"), &Concrete), Brick(TEXT("M_Brick"));
    FGame Game;
    UPrimitiveComponent& Component = Game.AddCollision(&Wall);
    Component.MockMaterials = {&Decal};
    CHECK(Game.SettleAndTrace().Occlusion == 0);
    auto& Override = Game.Add<USonotraceGeometryComponent>(*Component.GetOwner());
    Override.BlocksSound = ESonotraceChoice::Always;
    CHECK_NEAR(Game.SettleAndTrace().WallLossDb.Mid, GetSolidLossDb(SONO_PRESET_CONCRETE, 0.2), 0.01);

    Override.BlocksSound = ESonotraceChoice::Automatic;
    Component.MockMaterials = {&Decal, &Brick};
    Override.ApplyChanges();
    CHECK(Game.SettleAndTrace().Occlusion == 1);
}

TEST(decal_triangles_are_omitted_from_a_mesh) {
    FSession Session;
    FRenderMaterial Decal(TEXT("M_Decal_Crack")), Brick(TEXT("M_Brick"));
    UBodySetup Setup;
    // Parallel triangles: a decal and a wall in one mesh, and a second mesh that has only a decal.
    auto& Mesh = AddTriangles(Setup, {{50, -400, -400}, {50, 400, -400}, {50, 0, 400}, {0, -400, -400}, {0, 400, -400}, {0, 0, 400}});
    Mesh.MockElements.Small = {{0, 1, 2}, {3, 4, 5}};
    Mesh.MockSlots = {0, 1};
    AddTriangles(Setup, {{-50, -400, -400}, {-50, 400, -400}, {-50, 0, 400}}).MockElements.Small = {{0, 1, 2}};
    FGame Game;
    Game.AddCollision(&Setup).MockMaterials = {&Decal, &Brick};
    CHECK_NEAR(Game.SettleAndTrace().WallLossDb.Mid, GetSurfaceLossDb(SONO_PRESET_BRICK), 0.01);
    CHECK(Game.GetStats().triangles == 1);
}
