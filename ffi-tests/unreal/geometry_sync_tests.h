// Which components are imported, and how changes to a level reach the library.
#pragma once

#include "game.h"

TEST(triggers_characters_skeletal_meshes_and_hidden_walls_are_excluded) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    Game.AddCollision(&Wall).MockVisibility = ECR_Overlap;
    Game.AddCollision(&Wall).MockVisibility = ECR_Ignore;
    Game.AddCollision(&Wall).MockCollision = ECollisionEnabled::NoCollision;
    Game.AddCollision(&Wall).MockObjectType = ECC_Pawn;
    Game.AddCollision(&Wall).GetOwner()->bMockHidden = true;
    auto& Skeletal = Game.AddCollision<USkeletalMeshComponent>(&Wall);
    Skeletal.MockBoneTransforms = {{}};
    Skeletal.MockAddBody(Wall, 0);
    ACharacter& Character = Game.Spawn<ACharacter>();
    Game.AddCollision(&Wall, &Character);
    Game.AddCollision(&Wall).GetOwner()->MockParent = &Character;
    UPrimitiveComponent& Volume = Game.AddCollision(&Wall);
    Volume.bHiddenInGame = true;
    CHECK(Game.SettleAndTrace().Occlusion == 0 && Game.GetStats().geometries == 0);

    auto& Override = Game.Add<USonotraceGeometryComponent>(*Volume.GetOwner());
    Override.BlocksSound = ESonotraceChoice::Always;
    CHECK(Game.SettleAndTrace().Occlusion == 1 && Game.GetStats().geometries == 1);
    Volume.bHiddenInGame = false;
    Override.BlocksSound = ESonotraceChoice::Never;
    Override.ApplyChanges();
    CHECK(Game.SettleAndTrace().Occlusion == 0);
}

TEST(channel_and_layers_filter_geometry) {
    FSession Session;
    Session.Settings.Channel = ECC_Camera;
    FWallSetup Wall;
    FGame Game;
    UPrimitiveComponent& Window = Game.AddCollision(&Wall);
    Window.MockVisibility = ECR_Ignore;
    Game.Add<USonotraceGeometryComponent>(*Window.GetOwner()).Layers = 4;
    CHECK(Game.SettleAndTrace().Occlusion == 1);
    Session.Settings.Sounds.LayerMask = ~4;
    CHECK(Game.SettleAndTrace().Occlusion == 0);
}

TEST(spawning_moving_hiding_and_destroying_update_geometry) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    CHECK(Game.SettleAndTrace().Occlusion == 0);
    UPrimitiveComponent& Door = Game.AddCollision(&Wall);
    CHECK(Game.SettleAndTrace().Occlusion == 1);
    FGame::Move(Door, {{0, 2000, 0}});
    CHECK(Game.SettleAndTrace().Occlusion == 0);
    FGame::Move(Door, {});
    CHECK(Game.SettleAndTrace().Occlusion == 1);
    for (const bool bHidden : {true, false}) {
        Door.bHiddenInGame = bHidden;
        CHECK(Game.SettleAndTrace().Occlusion == (bHidden ? 0 : 1));
    }

    // The new component takes the old one's unique id within the frame.
    const uint32 Id = Door.GetUniqueID();
    Game.Destroy(*Door.GetOwner());
    UPrimitiveComponent& Next = Game.AddCollision(&Wall);
    Next.MockTransform.Location.Y = 2000;
    CHECK(Next.GetUniqueID() == Id && Game.SettleAndTrace().Occlusion == 0 && Game.GetStats().geometries == 1);
}

TEST(collision_change_takes_one_frame_and_hiding_one_poll_cycle) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    for (int Index = 0; Index < 639; ++Index) Game.AddCollision(&Wall).MockTransform.Location = {Index * 100.0, 90000, 0};
    UPrimitiveComponent& Door = Game.AddCollision(&Wall);
    CHECK(Game.SettleAndTrace().Occlusion == 1);
    for (const auto Collision : {ECollisionEnabled::NoCollision, ECollisionEnabled::QueryOnly}) {
        Door.MockCollision = Collision;
        Door.OnComponentCollisionSettingsChangedEvent.Broadcast(&Door);
        CHECK(Game.SettleAndTrace().Occlusion == (Collision == ECollisionEnabled::QueryOnly ? 1 : 0));
    }
    Door.bHiddenInGame = true;
    for (int Frame = 0; Frame < 10; ++Frame) Game.Tick();
    CHECK(Game.GetStats().geometries == 639);
}

TEST(instance_changes_update_geometry) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    auto& Walls = Game.AddCollision<UInstancedStaticMeshComponent>(&Wall);
    Walls.Mobility = EComponentMobility::Movable;
    Walls.MockTransform.Location.Y = 5000;
    Walls.MockInstances = {{{-100, -5000, 0}}, {{100, -5000, 0}}, {}, {{0, -5000, 0}, 0, {0, 0, 0}}};
    const double WallLossDb = GetSolidLossDb(SONO_PRESET_GENERIC, 0.2);
    CHECK_NEAR(Game.SettleAndTrace().WallLossDb.Mid, 2 * WallLossDb, 0.01);
    CHECK(Game.GetStats().geometries == 3);

    Walls.MockInstances[0].Location.Z = 2000;
    CHECK_NEAR(Game.SettleAndTrace().WallLossDb.Mid, WallLossDb, 0.01);
    Walls.RemoveInstance(1);
    CHECK(Game.SettleAndTrace().Occlusion == 0 && Game.GetStats().geometries == 2);
}

TEST(origin_shift_moves_geometry) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    UPrimitiveComponent& Component = Game.AddCollision(&Wall);
    CHECK(Game.SettleAndTrace().Occlusion == 1);
    const FVector Shift{0, 1e7, 0};
    Component.MockTransform.Location = Shift;
    Game.Player.MockCamera = InFrontOfWall + Shift;
    FCoreDelegates::PostWorldOriginOffset.Broadcast(&Game.World, {}, {});
    CHECK(Game.SettleAndTrace(BehindWall + Shift).Occlusion == 1);
}

TEST(static_scene_casts_no_rays) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    auto& Walls = Game.AddCollision<UInstancedStaticMeshComponent>(&Wall);
    Walls.Mobility = EComponentMobility::Movable;
    Walls.MockInstances = {{}};
    Game.Player.MockPawn = &Game.Spawn<ACharacter>();
    Game.Add<USonotraceListenerComponent>(*Game.Player.MockPawn).MockTransform.Location = InFrontOfWall;
    auto& Emitter = Game.Add<USonotraceEmitterComponent>(Game.Spawn());
    Emitter.MockTransform.Location = BehindWall;
    FGame::PlayOneShot(BehindWall);
    Game.BeginPlay();
    for (int Frame = 0; Frame < 30; ++Frame) Game.Tick();
    const SonoStats Before = Game.GetStats();
    for (int Frame = 0; Frame < 30; ++Frame) Game.Tick();
    CHECK(Before.rays_cast > 0 && Game.GetStats().rays_cast == Before.rays_cast && Game.GetStats().updates == Before.updates);
}

TEST(skeletal_bodies_follow_their_bones_when_enabled) {
    FSession Session;
    Session.Settings.bIncludeSkeletalMeshes = true;
    FNamedPhysicalMaterial Steel(TEXT("PM_Steel"));
    FWallSetup Chassis, Door, Wheel;
    Door.PhysMaterial = &Steel;
    Wheel.CollisionReponse = EBodyCollisionResponse::BodyCollision_Disabled;
    FGame Game;
    auto& Vehicle = Game.AddCollision<USkeletalMeshComponent>(&Chassis, &Game.Spawn<APawn>());
    Vehicle.MockObjectType = ECC_Vehicle;
    Vehicle.MockBoneTransforms = {{{0, 5000, 0}}, {}, {}};
    Vehicle.MockAddBody(Chassis, 0);
    Vehicle.MockAddBody(Wheel, 1);
    FBodyInstance& DoorBody = Vehicle.MockAddBody(Door, 2);
    auto& Character = Game.AddCollision<USkeletalMeshComponent>(&Chassis, &Game.Spawn<ACharacter>());
    Character.MockBoneTransforms = {{}};
    Character.MockAddBody(Chassis, 0);
    CHECK_NEAR(Game.SettleAndTrace().WallLossDb.Mid, GetSolidLossDb(SONO_PRESET_STEEL, 0.2), 0.01);
    CHECK(Game.GetStats().geometries == 2);

    for (const FTransform& Open : {FTransform{{0, 2000, 0}}, FTransform{{}, 0, {0, 0, 0}}}) {
        Vehicle.MockBoneTransforms[2] = Open;
        CHECK(Game.SettleAndTrace().Occlusion == 0);
        Vehicle.MockBoneTransforms[2] = {};
        CHECK(Game.SettleAndTrace().Occlusion == 1);
    }
    DoorBody.MockOwner = nullptr;  // TermBody.
    CHECK(Game.SettleAndTrace().Occlusion == 0 && Game.GetStats().geometries == 1);
    Game.Destroy(*Vehicle.GetOwner());
    CHECK(Game.SettleAndTrace().Occlusion == 0 && Game.GetStats().geometries == 0);
}

TEST(geometry_component_includes_one_skeletal_mesh) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    auto& Door = Game.AddCollision<USkeletalMeshComponent>(&Wall);
    Door.MockBoneTransforms = {{}};
    Door.MockAddBody(Wall, 0);
    CHECK(Game.SettleAndTrace().Occlusion == 0);
    Game.Add<USonotraceGeometryComponent>(*Door.GetOwner()).BlocksSound = ESonotraceChoice::Always;
    CHECK(Game.SettleAndTrace().Occlusion == 1);
}
