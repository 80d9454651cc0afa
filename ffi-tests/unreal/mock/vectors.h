// Mocks of Unreal's vectors, boxes and transforms.
#pragma once

#include "core.h"

struct FVector {
    FVector(double InX = 0, double InY = 0, double InZ = 0) : X(InX), Y(InY), Z(InZ) {}
    FVector operator+(const FVector& V) const { return {X + V.X, Y + V.Y, Z + V.Z}; }
    FVector operator-(const FVector& V) const { return *this + V * -1; }
    FVector operator*(double Factor) const { return {X * Factor, Y * Factor, Z * Factor}; }
    double GetMax() const { return std::max({X, Y, Z}); }
    bool IsNearlyZero() const { return std::max({std::abs(X), std::abs(Y), std::abs(Z)}) <= 1e-4; }
    static double DotProduct(const FVector& A, const FVector& B) { return A.X * B.X + A.Y * B.Y + A.Z * B.Z; }
    static double Dist(const FVector& A, const FVector& B) { return std::sqrt(DotProduct(A - B, A - B)); }
    static const FVector ZeroVector, OneVector;
    double X, Y, Z;
};
inline const FVector FVector::ZeroVector{0, 0, 0}, FVector::OneVector{1, 1, 1};

struct FIntVector {};
enum EForceInit { ForceInit };

struct FBox {
    explicit FBox(EForceInit) {}
    FBox(const FVector& InMin, const FVector& InMax) : Min(InMin), Max(InMax), IsValid(1) {}
    void operator+=(const FBox& B) {
        *this = !IsValid ? B
                         : FBox({std::min(Min.X, B.Min.X), std::min(Min.Y, B.Min.Y), std::min(Min.Z, B.Min.Z)},
                                {std::max(Max.X, B.Max.X), std::max(Max.Y, B.Max.Y), std::max(Max.Z, B.Max.Z)});
    }
    double ComputeSquaredDistanceToPoint(const FVector& P) const {
        const FVector Offset = P - FVector(std::clamp(P.X, Min.X, Max.X), std::clamp(P.Y, Min.Y, Max.Y), std::clamp(P.Z, Min.Z, Max.Z));
        return FVector::DotProduct(Offset, Offset);
    }
    FVector GetSize() const { return Max - Min; }
    FVector Min, Max;
    uint8 IsValid = 0;
};

struct FBoxSphereBounds {
    FBox GetBox() const { return {Origin - BoxExtent, Origin + BoxExtent}; }
    FVector Origin, BoxExtent;
};

namespace EAxis {
enum Type { None, X, Y, Z };
}

// It rotates about Z only.
struct FTransform {
    FVector GetLocation() const { return Location; }
    FVector GetScale3D() const { return Scale; }
    void SetScale3D(const FVector& InScale) { Scale = InScale; }
    FVector GetScaledAxis(EAxis::Type Axis) const {
        const double Cos = std::cos(YawDegrees * M_PI / 180), Sin = std::sin(YawDegrees * M_PI / 180);
        return Axis == EAxis::X ? FVector(Cos, Sin, 0) * Scale.X : Axis == EAxis::Y ? FVector(-Sin, Cos, 0) * Scale.Y : FVector(0, 0, Scale.Z);
    }
    FVector Location = FVector::ZeroVector;
    double YawDegrees = 0;
    FVector Scale = FVector::OneVector;
};
