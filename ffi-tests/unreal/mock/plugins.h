// Mocks of Niagara and for FMOD's integration, which is backed by the mock for FMOD itself.
#pragma once

#include "editor.h"
#include "fmod_classes.h"

class UNiagaraComponent : public UPrimitiveComponent {
public:
    std::map<std::wstring, TArray<FVector>> MockArrays;
};

struct UNiagaraDataInterfaceArrayFunctionLibrary {
    static void SetNiagaraArrayPosition(UNiagaraComponent* Component, FName Name, const TArray<FVector>& Data) {
        Component->MockArrays[Name.Text] = Data;
    }
};

namespace EFMODSystemContext {
enum Type { Auditioning, Runtime };
}

class IFMODStudioModule {
public:
    static IFMODStudioModule& Get() {
        static IFMODStudioModule Module;
        return Module;
    }
    static bool IsAvailable() { return true; }
    FMOD::Studio::System* GetStudioSystem(EFMODSystemContext::Type Context) {
        return static_cast<FMOD::Studio::System*>(Context == EFMODSystemContext::Runtime ? MockSystem : MockAuditioningSystem);
    }
#if WITH_EDITOR
    FSimpleMulticastDelegate& PreEndPIEEvent() { return MockPreEndPIE; }
#endif

    void* MockSystem = nullptr;
    void* MockAuditioningSystem = nullptr;
    FSimpleMulticastDelegate MockPreEndPIE;
};

namespace FMODUtils {
inline bool IsWorldAudible(UWorld* World, bool /*AllowInEditor*/) { return World->GetNetMode() != NM_DedicatedServer; }
inline FString GetPath(FMOD::Studio::EventDescription* Event) {
    char Path[256] = "";
    int Length = 0;
    FMOD_Studio_EventDescription_GetPath(Event, Path, sizeof Path, &Length);
    return UTF8_TO_TCHAR(Path);
}
}  // namespace FMODUtils

struct FFMODOcclusionDetails {
    bool bEnableOcclusion = false;
};

class UFMODAudioComponent : public USceneComponent {
public:
    // The integration does this on registration in the editor, and in the first call of GetParameter.
    void MockCacheDefaultParameterValues() {
        FMOD::Studio::EventDescription& Event = GetEvent();
        int ParameterCount = 0;
        Event.getParameterDescriptionCount(&ParameterCount);
        for (int Index = 0; Index < ParameterCount; ++Index) {
            FMOD_STUDIO_PARAMETER_DESCRIPTION Parameter;
            Event.getParameterDescriptionByIndex(Index, &Parameter);
            if (!ParameterCache.Contains(Parameter.name)) ParameterCache.Add(Parameter.name, Parameter.defaultvalue);
        }
    }
    // As in the integration, this reuses a valid instance, and writes the whole cache before it starts it.
    void Play() {
        if (StudioInstance) {
            FMOD_Studio_EventInstance_Stop(StudioInstance, /*ALLOWFADEOUT*/ 0);
        } else {
            const FVector Metres = GetComponentLocation() * 0.01;
            void* Instance = stand_in_create_instance(IFMODStudioModule::Get().MockSystem, MockEventPath, float(Metres.Y), float(Metres.Z), float(Metres.X));
            StudioInstance = static_cast<FMOD::Studio::EventInstance*>(Instance);
        }
        for (const auto& Cached : ParameterCache) StudioInstance->setParameterByName(TCHAR_TO_UTF8(Cached.Key.Text.c_str()), Cached.Value);
        FMOD_Studio_EventInstance_Start(StudioInstance);
    }
    // The integration does this when playback ends.
    void Release() {
        FMOD_Studio_EventInstance_Stop(StudioInstance, /*IMMEDIATE*/ 1);
        FMOD_Studio_EventInstance_Release(std::exchange(StudioInstance, nullptr));
    }

    const char* MockEventPath = "event:/Sound";
    TMap<FName, float> ParameterCache;
    FFMODOcclusionDetails OcclusionDetails;
    FMOD::Studio::EventInstance* StudioInstance = nullptr;

private:
    FMOD::Studio::EventDescription& GetEvent() const {
        void* Event = nullptr;
        FMOD_Studio_System_GetEvent(IFMODStudioModule::Get().MockSystem, MockEventPath, &Event);
        return *static_cast<FMOD::Studio::EventDescription*>(Event);
    }
};
