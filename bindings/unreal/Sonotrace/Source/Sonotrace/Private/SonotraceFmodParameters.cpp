#include "SonotraceFmodParameters.h"

#include "SonotraceSettings.h"

THIRD_PARTY_INCLUDES_START
#include "fmod_studio.hpp"
THIRD_PARTY_INCLUDES_END

TArray<FName> Sonotrace::GetDrivenParameterNames()
{
	TArray<FName> Names;
	for (SonoFmodOutput Output = SONO_FMOD_OCCLUSION; Output <= SONO_FMOD_REVERB_SEND; ++Output)
	{
		const FSonotraceParameterMapping* Mapping = GetDefault<USonotraceSettings>()->ParameterMappings.Find(static_cast<ESonotraceOutput>(Output));
		if (!Mapping || Mapping->bEnabled)
		{
			const bool bRenamed = Mapping && !Mapping->ParameterName.IsEmpty();
			Names.Add(bRenamed ? FName(*Mapping->ParameterName) : FName(UTF8_TO_TCHAR(sono_fmod_output_name(Output))));
		}
	}
	return Names;
}

TMap<FName, float> Sonotrace::GetParameterDefaults(const FMOD::Studio::EventDescription& Event, const TArray<FName>& Names)
{
	// A lookup by name would call FMOD's error callback for each missing parameter.
	TMap<FName, float> Defaults;
	int ParameterCount = 0;
	Event.getParameterDescriptionCount(&ParameterCount);
	for (int Index = 0; Index < ParameterCount; ++Index)
	{
		FMOD_STUDIO_PARAMETER_DESCRIPTION Parameter = {};
		if (Event.getParameterDescriptionByIndex(Index, &Parameter) == FMOD_OK)
		{
			const FName Name(UTF8_TO_TCHAR(Parameter.name));
			if (Names.Contains(Name))
			{
				Defaults.Add(Name, Parameter.defaultvalue);
			}
		}
	}
	return Defaults;
}
