// The game thread's work is bounded. Time is the mock's simulated clock, so these tests are deterministic.
#pragma once

#include <random>

#include "game.h"

// Returns the simulated time that one frame took, in milliseconds.
inline double MeasureTickMs(FGame& Game) {
    const double StartSeconds = Mock::ClockSeconds;
    Game.Tick();
    return 1000 * (Mock::ClockSeconds - StartSeconds);
}

// Adds instances far from the origin, with no overlap.
inline UInstancedStaticMeshComponent& AddDistantInstances(FGame& Game, UBodySetup& Setup, int32 Count) {
    auto& Instanced = Game.AddCollision<UInstancedStaticMeshComponent>(&Setup);
    Instanced.Mobility = EComponentMobility::Movable;
    for (int32 Index = 0; Index < Count; ++Index) Instanced.AddInstance({{Index % 100 * 500.0, 100000 + Index / 100 * 2000.0, 0}});
    return Instanced;
}

TEST(streamed_components_are_imported_nearest_first_within_the_budget) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    UPrimitiveComponent& Door = Game.AddCollision(&Wall, nullptr, {0, 5000, 0});
    Game.BeginPlay(), Game.Tick();
    // 0.3 ms each: a budget of 1 ms is exceeded by the fourth. The nearest is neither the first nor the last.
    UPrimitiveComponent* Nearest = nullptr;
    for (int Index = 0; Index < 200; ++Index) {
        UPrimitiveComponent& Component = Game.AddCollision(&Wall, nullptr, {0, (Index - 100) * 20000.0, 0});
        Component.MockConversionSeconds = 0.0003;
        Nearest = Index == 100 ? &Component : Nearest;
    }
    CHECK_NEAR(MeasureTickMs(Game), 1.2, 1e-6);
    CHECK(Game.GetStats().geometries == 5 && Game.Sonotrace.IsBuilding() && Game.Sonotrace.TraceSound(BehindWall).Occlusion == 1);

    // Neither a nearby removal nor a move waits for the queue.
    Game.Destroy(*Nearest->GetOwner());
    Game.Tick();
    CHECK(Game.Sonotrace.TraceSound(BehindWall).Occlusion == 0);
    FGame::Move(Door, {});
    Game.Tick();
    CHECK(Game.Sonotrace.TraceSound(BehindWall).Occlusion == 1);

    // After a teleport, the order follows the new position.
    const FVector Offset{0, 99 * 20000.0, 0};
    Game.Player.MockCamera = InFrontOfWall + Offset;
    Game.Tick();
    CHECK(Game.Sonotrace.TraceSound(BehindWall + Offset).Occlusion == 1);

    for (int Frame = 0; Frame < 46; ++Frame) CHECK(MeasureTickMs(Game) < 1.21);
    CHECK(Game.GetStats().geometries == 200 && !Game.Sonotrace.IsBuilding());
}

TEST(first_frame_and_settle_use_their_timeouts_as_the_budget) {
    FSession Session;
    Session.Settings.FirstFrameWaitSeconds = 25;
    FWallSetup Wall;
    FGame Game;
    for (int Index = 0; Index < 10; ++Index) Game.AddCollision(&Wall, nullptr, {0, Index * 2000.0, 0}).MockConversionSeconds = 10;
    Game.BeginPlay(), Game.Tick();
    CHECK(Game.GetStats().geometries == 3);
    CHECK(!Game.Sonotrace.Settle(15) && Game.GetStats().geometries == 5);
    CHECK(Game.Sonotrace.Settle(200) && Game.GetStats().geometries == 10);
}

TEST(large_instanced_mesh_is_imported_and_removed_in_slices) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    Game.BeginPlay(), Game.Tick();
    auto& Instanced = AddDistantInstances(Game, Wall, 5000);
    Instanced.MockReadSeconds = 1e-6;
    // 1000 instances fit in the budget of 1 ms, and a slice of 64 is not interrupted.
    for (int Frame = 0; Frame < 5; ++Frame) {
        CHECK(MeasureTickMs(Game) < 1.065);
        CHECK(Game.GetStats().geometries == std::min(1024u * (Frame + 1), 5000u));
        CHECK(Frame == 4 || Game.Sonotrace.IsBuilding());
    }

    // Other imports exhaust the budget, which leaves one slice a frame for the removal.
    for (int Index = 0; Index < 2; ++Index) Game.AddCollision(&Wall, nullptr, {0, -5000, 0}).MockConversionSeconds = 1;
    Game.Destroy(*Instanced.GetOwner());
    Game.Tick();
    CHECK(Game.GetStats().geometries == 5000 - 64 + 1);
    CHECK(Game.SettleAndTrace().Occlusion == 0 && Game.GetStats().geometries == 2);
}

TEST(unchanged_instances_are_not_read_in_every_frame) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    auto& Instanced = AddDistantInstances(Game, Wall, 50000);
    Game.BeginPlay(), Game.Tick();
    const auto CountReadsInTick = [&] { return Instanced.MockReadCount = 0, Game.Tick(), Instanced.MockReadCount; };
    CHECK(CountReadsInTick() == 512);
    Instanced.AddInstance({});
    CHECK(CountReadsInTick() == 1 && Game.Sonotrace.TraceSound(BehindWall).Occlusion == 1);
    for (const bool bSwap : {false, true}) {
        Instanced.bSupportRemoveAtSwap = bSwap;
        Instanced.RemoveInstance(7);
        CHECK(CountReadsInTick() <= 512 && Game.Sonotrace.TraceSound(BehindWall).Occlusion == 1);
    }
    // The swap gave the wall index 7.
    Instanced.RemoveInstance(7);
    CHECK(CountReadsInTick() <= 512 && Game.Sonotrace.TraceSound(BehindWall).Occlusion == 0 && Game.GetStats().geometries == 49998);
}

TEST(animated_instance_is_tracked_in_every_frame_once_found) {
    FSession Session;
    FWallSetup Wall;
    FGame Game;
    auto& Instanced = AddDistantInstances(Game, Wall, 2048);
    Game.BeginPlay(), Game.Tick();
    for (int Frame = 0; Frame < 12; ++Frame) {
        Instanced.MockInstances[2000].Location = {0, Frame % 2 == 0 ? 0.0 : 3000.0, 0};
        Game.Tick();
        // Polling covers 2048 instances in 4 frames.
        CHECK(Frame < 4 || Game.Sonotrace.TraceSound(BehindWall).Occlusion == (Frame % 2 == 0 ? 1 : 0));
    }
    Game.Tick(), Game.Tick();
    Instanced.MockReadCount = 0;
    Game.Tick();
    CHECK(Instanced.MockReadCount == 512);
}

TEST(random_instance_edits_during_import_converge) {
    FSession Session;
    UBodySetup Box;
    Box.AggGeom.BoxElems.Add({{}, 20, 200, 200});
    std::mt19937 Random(1);
    for (int Round = 0; Round < 8; ++Round) {
        FGame Game;
        Game.BeginPlay(), Game.Tick();
        // A static mesh is never polled, so only the engine's events keep it correct. One slice exhausts the budget.
        auto& Instanced = Game.AddCollision<UInstancedStaticMeshComponent>(&Box);
        Instanced.MockReadSeconds = 0.001;
        int32 SlotCount = 0;
        const auto AddInstance = [&] { Instanced.AddInstance({{0, 1000.0 * SlotCount++, 0}}); };
        while (SlotCount < 300) AddInstance();
        for (int Step = 0; Step < 150; ++Step) {
            const unsigned Choice = Random() % 100;
            if (Choice < 10) {
                Game.Tick();
            } else if (Choice < 13) {
                FGame::Move(Instanced, {{Step % 2 * 100.0, 0, 0}});
            } else if (Choice < 14) {
                Instanced.ClearInstances();
                for (int Index = 0; Index < 150; ++Index) AddInstance();
            } else if (Choice < 60) {
                Instanced.bSupportRemoveAtSwap = Round % 2 == 0;
                Instanced.RemoveInstance(static_cast<int32>(Random() % Instanced.GetInstanceCount()));
            } else {
                AddInstance();
            }
        }
        Game.SettleAndTrace();
        CHECK(Game.GetStats().geometries == static_cast<uint32>(Instanced.GetInstanceCount()));
        // With equal counts, a wall at every expected position leaves none at another.
        for (const FTransform& Instance : Instanced.MockInstances) {
            const FVector Centre = Instance.Location + Instanced.GetComponentLocation();
            CHECK_OK(Game.Sonotrace.GetListener().teleport(Sonotrace::ToNative(Centre + FVector(40, 0, 0))));
            CHECK_OK(Game.Sonotrace.GetNative().commit(0));
            CHECK(Game.Sonotrace.TraceSound(Centre - FVector(40, 0, 0)).Occlusion == 1);
        }
    }
}
