// Mocks of Unreal's worlds, actors and components. Members that start with Mock are the tests' controls.
#pragma once

#include "physics.h"

class AActor;
class ULevel;

namespace EEndPlayReason {
enum Type { Destroyed };
}
namespace EComponentMobility {
enum Type { Static, Stationary, Movable };
}
namespace EWorldType {
enum Type { Game, Editor, PIE };
}
enum ENetMode { NM_Standalone, NM_DedicatedServer };
enum ELevelTick { LEVELTICK_All };
enum class EUpdateTransformFlags { None };
enum class ETeleportType { None };

class UActorComponent : public UObject {
public:
    using Super = UActorComponent;
    static inline TMulticastDelegate<UActorComponent*> GlobalCreatePhysicsDelegate, GlobalDestroyPhysicsDelegate;

    virtual void BeginPlay() { bMockPlaying = true; }
    virtual void EndPlay(const EEndPlayReason::Type) { bMockPlaying = false; }
    AActor* GetOwner() const { return MockOwner; }
    bool HasBegunPlay() const { return bMockPlaying; }
    bool IsRegistered() const { return MockWorld != nullptr; }
    bool IsEditorOnly() const { return bIsEditorOnly; }
    bool IsActive() const { return bAutoActivate; }
    bool IsPhysicsStateCreated() const { return bMockPhysics; }

    bool bAutoActivate = false;
    bool bIsEditorOnly = false;
    AActor* MockOwner = nullptr;
    bool bMockPlaying = false;
    bool bMockPhysics = false;
};

class USceneComponent : public UActorComponent {
public:
    const FTransform& GetComponentTransform() const { return MockTransform; }
    FVector GetComponentLocation() const { return MockTransform.Location; }
    USceneComponent* GetAttachParent() const { return MockParent; }
    const TArray<TObjectPtr<USceneComponent>>& GetAttachChildren() const { return MockChildren; }
    bool IsVisible() const { return !bHiddenInGame; }

    TMulticastDelegate<USceneComponent*, EUpdateTransformFlags, ETeleportType> TransformUpdated;
    FBoxSphereBounds Bounds;
    EComponentMobility::Type Mobility = EComponentMobility::Static;
    bool bHiddenInGame = false;
    FTransform MockTransform;
    USceneComponent* MockParent = nullptr;
    TArray<TObjectPtr<USceneComponent>> MockChildren;
};

class UPrimitiveComponent : public USceneComponent {
public:
    UBodySetup* GetBodySetup() { return Mock::ClockSeconds += MockConversionSeconds, MockSetup; }
    int32 GetNumMaterials() const { return MockMaterials.Num(); }
    UMaterialInterface* GetMaterial(int32 Slot) const { return MockMaterials[Slot]; }
    virtual void MockInitBodies() { BodyInstance.MockOwner = this, BodyInstance.MockSetup = MockSetup; }
    ECollisionEnabled::Type GetCollisionEnabled() const { return MockCollision; }
    ECollisionChannel GetCollisionObjectType() const { return MockObjectType; }
    ECollisionResponse GetCollisionResponseToChannel(ECollisionChannel Channel) const { return Channel == ECC_Visibility ? MockVisibility : ECR_Block; }
    bool IsSimulatingPhysics() const { return false; }

    FBodyInstance BodyInstance;
    TMulticastDelegate<UPrimitiveComponent*> OnComponentCollisionSettingsChangedEvent;
    UBodySetup* MockSetup = nullptr;
    TArray<UMaterialInterface*> MockMaterials;
    double MockConversionSeconds = 0;
    ECollisionEnabled::Type MockCollision = ECollisionEnabled::QueryAndPhysics;
    ECollisionChannel MockObjectType = ECC_WorldStatic;
    ECollisionResponse MockVisibility = ECR_Block;
};

inline UPhysicalMaterial* FBodyInstance::GetSimplePhysicalMaterial(const FBodyInstance* Body, TWeakObjectPtr<UPrimitiveComponent> Owner, TWeakObjectPtr<UBodySetup> Setup) {
    if (Body->PhysMaterialOverride) return Body->PhysMaterialOverride;
    if (Setup.Get() && Setup.Get()->PhysMaterial) return Setup.Get()->PhysMaterial;
    return Owner.Get() && Owner.Get()->GetNumMaterials() > 0 ? Owner.Get()->GetMaterial(0)->MockPhysicalMaterial : nullptr;
}
inline void FBodyInstance::GetComplexPhysicalMaterials(const FBodyInstance* Body, TWeakObjectPtr<UPrimitiveComponent> Owner, TArray<UPhysicalMaterial*>& OutMaterials) {
    if (Body->PhysMaterialOverride) return OutMaterials.Add(Body->PhysMaterialOverride);
    for (int32 Slot = 0; Owner.Get() && Slot < Owner.Get()->GetNumMaterials(); ++Slot) OutMaterials.Add(Owner.Get()->GetMaterial(Slot)->MockPhysicalMaterial);
}
inline UPhysicalMaterial* FBodyInstance::GetSimplePhysicalMaterial() const { return GetSimplePhysicalMaterial(this, MockOwner, MockSetup); }
inline TArray<UPhysicalMaterial*> FBodyInstance::GetComplexPhysicalMaterials() const {
    TArray<UPhysicalMaterial*> Materials;
    return GetComplexPhysicalMaterials(this, MockOwner, Materials), Materials;
}

class USkinnedMeshComponent : public UPrimitiveComponent {
public:
    FTransform GetBoneTransform(int32 BoneIndex) const { return MockBoneTransforms[BoneIndex]; }
    // In world space. As in the engine, changing one broadcasts no event.
    TArray<FTransform> MockBoneTransforms;
};

class USkeletalMeshComponent : public USkinnedMeshComponent {
public:
    void MockInitBodies() override {}
    FBodyInstance& MockAddBody(UBodySetup& Setup, int16 BoneIndex) {
        FBodyInstance& Body = *MockOwnedBodies.emplace_back(std::make_unique<FBodyInstance>());
        Body.MockOwner = this, Body.MockSetup = &Setup, Body.InstanceBoneIndex = BoneIndex;
        Bodies.Add(&Body);
        return Body;
    }
    TArray<FBodyInstance*> Bodies;
    std::vector<std::unique_ptr<FBodyInstance>> MockOwnedBodies;
};

class UInstancedStaticMeshComponent;

struct FInstancedStaticMeshDelegates {
    enum class EInstanceIndexUpdateType : uint8 { Added, Removed, Relocated, Cleared, Destroyed };
    struct FInstanceIndexUpdateData {
        EInstanceIndexUpdateType Type;
        int32 Index = INDEX_NONE;
        int32 OldIndex = INDEX_NONE;
    };
    static inline TMulticastDelegate<UInstancedStaticMeshComponent*, TArrayView<const FInstanceIndexUpdateData>> OnInstanceIndexUpdated;
};

class UInstancedStaticMeshComponent : public UPrimitiveComponent {
    using EUpdateType = FInstancedStaticMeshDelegates::EInstanceIndexUpdateType;
    using FUpdates = std::vector<FInstancedStaticMeshDelegates::FInstanceIndexUpdateData>;

public:
    // The engine creates a body for each instance, and never initialises BodyInstance.
    void MockInitBodies() override {}
    int32 GetInstanceCount() const { return MockInstances.Num(); }
    bool GetInstanceTransform(int32 Index, FTransform& Out, bool bWorldSpace) const {
        ++MockReadCount;
        Mock::ClockSeconds += MockReadSeconds;
        return Out = MockInstances[Index], !bWorldSpace;
    }
    void AddInstance(const FTransform& Transform) {
        MockInstances.Add(Transform);
        Broadcast({{EUpdateType::Added, GetInstanceCount() - 1}});
    }
    void RemoveInstance(int32 Index) {
        bSupportRemoveAtSwap ? MockInstances.RemoveAtSwap(Index) : MockInstances.RemoveAt(Index);
        FUpdates Updates{{EUpdateType::Removed, Index}};
        for (int32 NewIndex = Index; NewIndex < GetInstanceCount() && (NewIndex == Index || !bSupportRemoveAtSwap); ++NewIndex) {
            Updates.push_back({EUpdateType::Relocated, NewIndex, bSupportRemoveAtSwap ? GetInstanceCount() : NewIndex + 1});
        }
        Broadcast(Updates);
    }
    void ClearInstances() {
        const int32 LastIndex = GetInstanceCount() - 1;
        MockInstances.Reset();
        Broadcast({{EUpdateType::Cleared, LastIndex}});
    }

    bool bSupportRemoveAtSwap = false;
    TArray<FTransform> MockInstances;
    mutable int32 MockReadCount = 0;
    double MockReadSeconds = 0;

private:
    void Broadcast(const FUpdates& Updates) { FInstancedStaticMeshDelegates::OnInstanceIndexUpdated.Broadcast(this, Updates); }
};

class ULandscapeHeightfieldCollisionComponent : public UPrimitiveComponent {
public:
    struct FHeightfieldGeometryRef {
        TRefCountPtr<Chaos::FHeightField> HeightfieldGeometry;
    };
    TRefCountPtr<FHeightfieldGeometryRef> HeightfieldRef;
    FGuid HeightfieldGuid;
    TArray<TObjectPtr<UPhysicalMaterial>> CookedPhysicalMaterials;
};

class AActor : public UObject {
public:
    template <class T> T* FindComponentByClass() const;
    AActor* GetAttachParentActor() const { return MockParent; }
    bool IsHidden() const { return bMockHidden; }
    FString GetActorNameOrLabel() const { return GetName(); }

    std::vector<std::unique_ptr<UActorComponent>> MockComponents;
    AActor* MockParent = nullptr;
    bool bMockHidden = false;
};

template <class Pointer> struct TInlineComponentArray : TArray<Pointer> {
    explicit TInlineComponentArray(const AActor* Actor) {
        for (const auto& Component : Actor->MockComponents) {
            if (const auto Match = dynamic_cast<Pointer>(Component.get())) this->Add(Match);
        }
    }
};

template <class T> T* AActor::FindComponentByClass() const {
    const TInlineComponentArray<T*> Found(this);
    return Found.Num() > 0 ? Found[0] : nullptr;
}

class APawn : public AActor {};
class ACharacter : public APawn {};

class APlayerController : public AActor {
public:
    bool IsLocalController() const { return bMockLocal; }
    APawn* GetPawn() const { return MockPawn; }
    AActor* GetViewTarget() const { return MockPawn; }
    void GetAudioListenerPosition(FVector& OutLocation, FVector&, FVector&) const { OutLocation = MockCamera; }

    bool bMockLocal = true;
    APawn* MockPawn = nullptr;
    FVector MockCamera;
};

struct FConstPlayerControllerIterator {
    explicit operator bool() const { return Index < Controllers.Num(); }
    void operator++() { ++Index; }
    const TWeakObjectPtr<APlayerController>* operator->() const { return &Controllers[Index]; }
    const TArray<TWeakObjectPtr<APlayerController>>& Controllers;
    int32 Index = 0;
};

class UWorldSubsystem : public UObject {
public:
    using Super = UWorldSubsystem;
    virtual void OnWorldBeginPlay(UWorld&) {}
    virtual void Deinitialize() {}

protected:
    virtual bool DoesSupportWorldType(const EWorldType::Type) const { return true; }
};

struct FViewport {
    bool HasFocus() const { return bMockFocus; }
    bool bMockFocus = false;
};

class UGameViewportClient {
public:
    FViewport* Viewport = nullptr;

protected:
    bool HasAudioFocus() const;
};

class UWorld : public UObject {
public:
    template <class T> static T* GetSubsystem(const UWorld* World) { return World ? Cast<T>(World->MockSubsystem) : nullptr; }
    UWorld() { ViewportClient.Viewport = &MockViewport; }
    const UGameViewportClient* GetGameViewport() const { return &ViewportClient; }
    ENetMode GetNetMode() const { return MockNetMode; }
    FConstPlayerControllerIterator GetPlayerControllerIterator() const { return {MockControllers}; }

    FViewport MockViewport;
    ENetMode MockNetMode = NM_Standalone;
    UWorldSubsystem* MockSubsystem = nullptr;
    TArray<TWeakObjectPtr<APlayerController>> MockControllers;

private:
    UGameViewportClient ViewportClient;
};

struct FWorldDelegates {
    static inline TMulticastDelegate<UWorld*, ELevelTick, float> OnWorldTickEnd;
    static inline TMulticastDelegate<ULevel*, UWorld*> LevelAddedToWorld;
};

enum class FColor { White, Orange, Cyan, Green, Red };

namespace Mock {
inline std::vector<TPair<FColor, FVector>> LineEnds;
inline std::string DrawnText;
}  // namespace Mock

inline void DrawDebugLine(const UWorld*, const FVector&, const FVector& End, const FColor& Color) { Mock::LineEnds.push_back({Color, End}); }
inline void DrawDebugPoint(const UWorld*, const FVector&, float, const FColor&) {}
inline void DrawDebugString(const UWorld*, const FVector&, const FString& Text, AActor*, const FColor&, float, bool) {
    Mock::DrawnText += Mock::Narrow(*Text);
}
