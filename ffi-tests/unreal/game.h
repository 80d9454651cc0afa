// A game for the plugin's tests, which makes the calls that the engine would. Centimetres, Z up.
#pragma once

#include "../cpp/check.hpp"
#include "SonotraceEmitterComponent.h"
#include "SonotraceListenerComponent.h"
#include "SonotraceMaterial.h"
#include "SonotraceSettings.h"
#include "SonotraceSubsystem.h"

// A sound at `BehindWall` is occluded by geometry at the origin.
inline const FVector BehindWall{-300, 0, 0}, InFrontOfWall{300, 0, 0};

inline void* GetFmodSystem() { return IFMODStudioModule::Get().MockSystem; }

// FMOD's system and the project's settings, for one play session.
struct FSession {
    FSession() {
        IFMODStudioModule::Get().MockSystem = stand_in_create_system();
        Settings.SmoothingSeconds = Settings.AirAbsorption = Settings.BudgetMs = 0;
        Settings.FirstFrameWaitSeconds = 60;
    }
    ~FSession() {
        if (GetFmodSystem()) EndPlayInEditor();
        std::destroy_at(&Settings), std::construct_at(&Settings);
        for (const std::string& Problem : Mock::LoggedProblems) std::puts(Problem.c_str());
        CHECK(Mock::LoggedProblems.empty() && stand_in_errors() == 0);
    }
    // FMOD's editor module releases the system before any world is cleaned up. The mock aborts on a later call.
    void EndPlayInEditor() {
        IFMODStudioModule::Get().PreEndPIEEvent().Broadcast();
        FMOD_Studio_System_Release(std::exchange(IFMODStudioModule::Get().MockSystem, nullptr));
    }
    USonotraceSettings& Settings = *GetMutableDefault<USonotraceSettings>();
};

struct FGame {
    FGame() {
        World.MockSubsystem = &Sonotrace;
        Sonotrace.MockWorld = &World;
        Player.MockCamera = InFrontOfWall;
        World.MockControllers.Add(&Player);
    }
    ~FGame() {
        while (!Actors.empty()) Destroy(*Actors.back());
        Sonotrace.Deinitialize();
    }

    template <class T = AActor> T& Spawn() {
        Actors.push_back(std::make_unique<T>());
        Actors.back()->MockWorld = &World;
        return static_cast<T&>(*Actors.back());
    }

    template <class T> T& Add(AActor& Actor) {
        T& Component = static_cast<T&>(*Actor.MockComponents.emplace_back(std::make_unique<T>()));
        Component.MockOwner = &Actor;
        Component.MockWorld = &World;
        Component.BeginPlay();
        return Component;
    }

    template <class T = UPrimitiveComponent> T& AddCollision(UBodySetup* Setup, AActor* Actor = nullptr, const FVector& Location = {}) {
        T& Component = Add<T>(Actor ? *Actor : Spawn());
        Component.MockSetup = Setup;
        Component.MockTransform.Location = Component.Bounds.Origin = Location;
        Component.MockInitBodies();
        Component.bMockPhysics = true;
        UActorComponent::GlobalCreatePhysicsDelegate.Broadcast(&Component);
        return Component;
    }

    void Destroy(AActor& Actor) {
        for (const auto& Component : Actor.MockComponents) {
            Component->EndPlay(EEndPlayReason::Destroyed);
            if (Component->bMockPhysics) UActorComponent::GlobalDestroyPhysicsDelegate.Broadcast(Component.get());
            Component->bMockPhysics = false;
        }
        std::erase_if(Actors, [&](const auto& Element) { return Element.get() == &Actor; });
    }

    static void Move(USceneComponent& Component, const FTransform& To) {
        Component.MockTransform = To;
        Component.TransformUpdated.Broadcast(&Component, EUpdateTransformFlags::None, ETeleportType::None);
    }

    static void* PlayOneShot(const FVector& Position) {
        return stand_in_play_one_shot(GetFmodSystem(), "event:/Sound", float(Position.Y / 100), float(Position.Z / 100), float(Position.X / 100));
    }

    static void* PlayNewInstance(UFMODAudioComponent& Sound) {
        return Sound.StudioInstance = static_cast<FMOD::Studio::EventInstance*>(PlayOneShot(Sound.GetComponentLocation()));
    }

    void BeginPlay() { Sonotrace.OnWorldBeginPlay(World); }

    // One frame, as far as FMOD's update. It then lets the background thread catch up, as the rest of a frame would.
    void Tick() {
        FWorldDelegates::OnWorldTickEnd.Broadcast(&World, LEVELTICK_All, 1.f / 60);
        if (GetFmodSystem()) FMOD_Studio_System_Update(GetFmodSystem());
        if (Sonotrace.GetNative()) CHECK(Sonotrace.GetNative().wait(60000) == SONO_OK);
    }

    FSonotracePropagation SettleAndTrace(const FVector& From = BehindWall) {
        BeginPlay();
        CHECK(Sonotrace.Settle(60));
        const FSonotracePropagation Propagation = Sonotrace.TraceSound(From);
        CHECK(Propagation.bReady);
        return Propagation;
    }

    SonoStats GetStats() const { return expect_value(Sonotrace.GetNative().stats()); }

    UWorld World;
    USonotraceSubsystem Sonotrace;
    APlayerController Player;
    std::vector<std::unique_ptr<AActor>> Actors;
};

// 20 cm thick, in the plane X = 0.
struct FWallSetup : UBodySetup {
    explicit FWallSetup(float Width = 1000) { AggGeom.BoxElems.Add({{}, 20, Width, Width}); }
};

struct FNamedPhysicalMaterial : UPhysicalMaterial {
    explicit FNamedPhysicalMaterial(const TCHAR* Name) { MockName = Name; }
};

struct FRenderMaterial : UMaterialInterface {
    explicit FRenderMaterial(const TCHAR* Name, UPhysicalMaterial* PhysicalMaterial = nullptr) { MockName = Name, MockPhysicalMaterial = PhysicalMaterial; }
};

// Removes the one logged warning or error, and checks that it contains `Expected`.
inline void ExpectOneLoggedProblem(const char* Expected) {
    CHECK(Mock::LoggedProblems.size() == 1 && Mock::LoggedProblems[0].find(Expected) != std::string::npos);
    Mock::LoggedProblems.clear();
}

// A preset's mid-band loss through a thickness, by the mass law.
inline double GetSolidLossDb(SonoPreset Preset, double Metres) {
    const SonoMaterialDef Def = sono_material_preset(Preset);
    return 20 * std::log10(1 + (std::pow(10, Def.loss_db[1] / 20) - 1) * Metres / Def.thickness);
}

inline double GetSurfaceLossDb(SonoPreset Preset) { return sono_material_preset(Preset).loss_db[1]; }
