#pragma once

#include "CoreMinimal.h"
#include "SonotraceNative.h"
#include "SonotraceParameterMapping.generated.h"

/** A value that Sonotrace writes to FMOD. By default, it goes to the parameter of the same name. */
UENUM()
enum class ESonotraceOutput : uint8
{
	Occlusion,
	Obstruction,
	Permeation,
	Energy,
	GainLow,
	GainMid,
	GainHigh,
	ReverbSend,
	AmbienceVolume,
	AmbienceMuffle,
	Outdoors,
	ReverbDecay,
	ReverbWet,
};

/** Sends an output to another FMOD parameter, or changes its range. */
USTRUCT()
struct SONOTRACE_API FSonotraceParameterMapping
{
	GENERATED_BODY()

	SonoResult ApplyTo(sono::WorldRef World, ESonotraceOutput Output) const;

	/** If off, the output is not written. Use this when the game drives a parameter of the same name. */
	UPROPERTY(EditAnywhere, Category = "Sonotrace")
	bool bEnabled = true;

	/** The FMOD parameter, in any letter case. If empty, the output's own name. */
	UPROPERTY(EditAnywhere, Category = "Sonotrace")
	FString ParameterName;

	/** Maps the output's minimum to the parameter's maximum, and the reverse. */
	UPROPERTY(EditAnywhere, Category = "Sonotrace")
	bool bInvert = false;

	/** Scales the output to the range that the parameter has in FMOD Studio, in place of Parameter Min and Max. */
	UPROPERTY(EditAnywhere, Category = "Sonotrace")
	bool bFitParameterRange = false;

	UPROPERTY(EditAnywhere, Category = "Sonotrace")
	bool bOverrideRanges = false;

	/** The lower end of the part of the output's range that is used. */
	UPROPERTY(EditAnywhere, Category = "Sonotrace", meta = (EditCondition = "bOverrideRanges"))
	float OutputMin = 0;

	/** The upper end, which must be greater than Output Min. */
	UPROPERTY(EditAnywhere, Category = "Sonotrace", meta = (EditCondition = "bOverrideRanges"))
	float OutputMax = 1;

	/** The parameter's value at Output Min. */
	UPROPERTY(EditAnywhere, Category = "Sonotrace", meta = (EditCondition = "bOverrideRanges"))
	float ParameterMin = 0;

	/** The parameter's value at Output Max. */
	UPROPERTY(EditAnywhere, Category = "Sonotrace", meta = (EditCondition = "bOverrideRanges"))
	float ParameterMax = 1;
};
