// Mocks of Unreal's collision: Chaos's meshes and heightfields, and body setups.
#pragma once

#include <array>

#include "objects.h"

namespace Chaos {
using FVec3 = FVector;

struct FTrimeshIndexBuffer {
    bool RequiresLargeIndices() const { return Large.Num() > 0; }
    const TArray<std::array<int32, 3>>& GetLargeIndexBuffer() const { return Large; }
    const TArray<std::array<uint16, 3>>& GetSmallIndexBuffer() const { return Small; }
    TArray<std::array<int32, 3>> Large;
    TArray<std::array<uint16, 3>> Small;
};

struct FTriangleMeshImplicitObject {
    struct ParticlesType {
        uint32 Size() const { return static_cast<uint32>(Points.Num()); }
        const FVec3& GetX(int32 Index) const { return Points[Index]; }
        TArray<FVec3> Points;
    };
    const ParticlesType& Particles() const { return MockParticles; }
    const FTrimeshIndexBuffer& Elements() const { return MockElements; }
    uint16 GetMaterialIndex(uint32 Face) const { return Face < MockSlots.size() ? MockSlots[Face] : 0; }

    ParticlesType MockParticles;
    FTrimeshIndexBuffer MockElements;
    std::vector<uint16> MockSlots;
};

class FHeightField {
public:
    int32 GetNumCols() const { return Columns; }
    int32 GetNumRows() const { return Heights.Num() / Columns; }
    FVec3 GetPointScaled(int32 Index) const { return {Index % Columns * Scale.X, Index / Columns * Scale.Y, Heights[Index] * Scale.Z}; }
    uint8 GetMaterialIndex(int32 X, int32 Y) const { return Cells[Y * (Columns - 1) + X]; }
    bool IsHole(int32 X, int32 Y) const { return GetMaterialIndex(X, Y) == 255; }

    int32 Columns = 0;
    TArray<double> Heights;
    TArray<uint8> Cells;
    FVec3 Scale;
};
}  // namespace Chaos

class UPhysicalMaterial : public UObject {};
class UMaterialInterface : public UObject {
public:
    UPhysicalMaterial* MockPhysicalMaterial = nullptr;
};
class UPrimitiveComponent;

struct FKShapeElem {
    FTransform GetTransform() const { return MockTransform; }
    FTransform MockTransform;
};
struct FKBoxElem : FKShapeElem {
    float X, Y, Z;
};
struct FKSphereElem : FKShapeElem {
    float Radius;
};
struct FKSphylElem : FKShapeElem {
    float Radius, Length;
};
struct FKConvexElem : FKShapeElem {
    TArray<int32> GetChaosConvexIndices() const { return MockHull; }
    TArray<FVector> VertexData;
    TArray<int32> IndexData;
    TArray<int32> MockHull;
};

struct FKAggregateGeom {
    TArray<FKBoxElem> BoxElems;
    TArray<FKSphereElem> SphereElems;
    TArray<FKSphylElem> SphylElems;
    TArray<FKConvexElem> ConvexElems;
};

enum ECollisionTraceFlag { CTF_UseSimpleAndComplex, CTF_UseComplexAsSimple };

namespace EBodyCollisionResponse {
enum Type { BodyCollision_Enabled, BodyCollision_Disabled };
}

class UBodySetup : public UObject {
public:
    TEnumAsByte<EBodyCollisionResponse::Type> CollisionReponse = EBodyCollisionResponse::BodyCollision_Enabled;
    UPhysicalMaterial* PhysMaterial = nullptr;
    TEnumAsByte<ECollisionTraceFlag> GetCollisionTraceFlag() const { return CollisionTraceFlag; }
    ECollisionTraceFlag CollisionTraceFlag = CTF_UseSimpleAndComplex;
    FGuid BodySetupGuid;
    FKAggregateGeom AggGeom;
    TArray<TRefCountPtr<Chaos::FTriangleMeshImplicitObject>> TriMeshGeometries;
};

// As in the engine, the non-static getters depend on the owner and body setup that InitBody stores.
struct FBodyInstance {
    static UPhysicalMaterial* GetSimplePhysicalMaterial(const FBodyInstance* Body, TWeakObjectPtr<UPrimitiveComponent> Owner, TWeakObjectPtr<UBodySetup> Setup);
    static void GetComplexPhysicalMaterials(const FBodyInstance* Body, TWeakObjectPtr<UPrimitiveComponent> Owner, TArray<UPhysicalMaterial*>& OutMaterials);
    UPhysicalMaterial* GetSimplePhysicalMaterial() const;
    TArray<UPhysicalMaterial*> GetComplexPhysicalMaterials() const;
    void SetPhysMaterialOverride(UPhysicalMaterial* Material) { PhysMaterialOverride = Material; }
    UBodySetup* GetBodySetup() const { return MockSetup; }
    bool IsValidBodyInstance() const { return MockOwner != nullptr; }

    int16 InstanceBoneIndex = INDEX_NONE;
    UPrimitiveComponent* MockOwner = nullptr;
    UBodySetup* MockSetup = nullptr;

protected:
    UPhysicalMaterial* PhysMaterialOverride = nullptr;
};

enum ECollisionChannel { ECC_WorldStatic, ECC_WorldDynamic, ECC_Pawn, ECC_Visibility, ECC_Camera, ECC_Vehicle };
enum ECollisionResponse { ECR_Ignore, ECR_Overlap, ECR_Block };
namespace ECollisionEnabled {
enum Type { NoCollision, QueryOnly, PhysicsOnly, QueryAndPhysics };
}
