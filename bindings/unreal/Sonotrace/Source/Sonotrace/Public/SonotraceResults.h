// Simulation results, for Blueprints and details panels.
#pragma once

#include "CoreMinimal.h"
#include "SonotraceNative.h"
#include "SonotraceResults.generated.h"

/** A value at 250 Hz, 1 kHz and 4 kHz. */
USTRUCT(BlueprintType)
struct SONOTRACE_API FSonotraceBands
{
	GENERATED_BODY()

	FSonotraceBands() = default;
	FSonotraceBands(float InLow, float InMid, float InHigh) : Low(InLow), Mid(InMid), High(InHigh) {}
	explicit FSonotraceBands(const float* Bands) : FSonotraceBands(Bands[0], Bands[1], Bands[2]) {}

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (ClampMin = "0"))
	float Low = 0;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (ClampMin = "0"))
	float Mid = 0;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Sonotrace", meta = (ClampMin = "0"))
	float High = 0;
};

/** How one sound reaches one player. Until it is ready, the values are those of an unoccluded sound. */
USTRUCT(BlueprintType)
struct SONOTRACE_API FSonotracePropagation
{
	GENERATED_BODY()

	FSonotracePropagation() = default;
	explicit FSonotracePropagation(const sono::Result<SonoPropagation>& Native);

	/** False while the level is building, and for a sound that is stopped or out of range. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	bool bReady = false;

	/** The fraction of direct rays that are blocked: 0 with line of sight, 1 fully occluded. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	float Occlusion = 0;

	/** The diffraction amount, from the detour and its angles: 0 with line of sight, 1 with no path. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	float Obstruction = 0;

	/** Transmission along the direct line: 1 with no walls. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	float Permeation = 1;

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	FSonotraceBands WallLossDb;

	/** A linear amplitude for all paths together, without the direct distance. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	FSonotraceBands Gain = FSonotraceBands(1, 1, 1);

	/** The amplitude that the listener's reflection rays estimate. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	FSonotraceBands Volume = FSonotraceBands(1, 1, 1);

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	float ReverbSend = 1;

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	bool bHasPath = false;

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	float PathLengthMetres = 0;

	/** From the listener towards where the sound comes from. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	FVector Direction = FVector::ZeroVector;

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	FVector ApparentLocation = FVector::ZeroVector;
};

/** The outdoor ambience and the reverb at a player or an emitter. */
USTRUCT(BlueprintType)
struct SONOTRACE_API FSonotraceRoom
{
	GENERATED_BODY()

	FSonotraceRoom() = default;
	FSonotraceRoom(const SonoAmbience& Ambience, const SonoReverb& Reverb);

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	bool bAmbienceReady = false;

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	FSonotraceBands AmbienceVolume;

	/** The direction of the outdoor ambience. Its length is the directionality. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	FVector AmbienceDirection = FVector::ZeroVector;

	/** The fraction of rays that escape the level. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	float Outdoors = 0;

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	bool bReverbReady = false;

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	FSonotraceBands DecaySeconds;

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "Sonotrace")
	float WetDb = -80;
};
