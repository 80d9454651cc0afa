#include "SonotraceParameterMapping.h"

static_assert(static_cast<SonoFmodOutput>(ESonotraceOutput::ReverbWet) + 1 == SONO_FMOD_OUTPUT_COUNT, "ESonotraceOutput must match SonoFmodOutput");

SonoResult FSonotraceParameterMapping::ApplyTo(sono::WorldRef World, ESonotraceOutput Output) const
{
	const SonoFmodOutput NativeOutput = static_cast<SonoFmodOutput>(Output);
	const FTCHARToUTF8 Utf8Name(*ParameterName);
	SonoFmodMapping Mapping = sono_fmod_mapping(NativeOutput);
	Mapping.enabled = bEnabled;
	Mapping.name = ParameterName.IsEmpty() ? nullptr : reinterpret_cast<const char*>(Utf8Name.Get());
	Mapping.invert = bInvert;
	Mapping.fit_parameter = bFitParameterRange;
	if (bOverrideRanges)
	{
		Mapping.from_min = OutputMin;
		Mapping.from_max = OutputMax;
		Mapping.to_min = ParameterMin;
		Mapping.to_max = ParameterMax;
	}
	return World.fmod().set_mapping(NativeOutput, &Mapping);
}
