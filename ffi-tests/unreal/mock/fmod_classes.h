// FMOD Studio's C++ API over the mock of its C API. As in FMOD, `this` is the handle.
#pragma once

#include "stand_in.h"

using FMOD_RESULT = int;
inline constexpr FMOD_RESULT FMOD_OK = 0;

struct FMOD_STUDIO_PARAMETER_DESCRIPTION {
    const char* name;
    float defaultvalue;
};

namespace FMOD::Studio {
class MockHandle {
protected:
    void* GetHandle() const { return const_cast<MockHandle*>(this); }
    // The C mock has no count functions.
    FMOD_RESULT CountItems(int (*GetList)(void*, void**, int, int*), int* OutCount) const {
        void* Items[64];
        return GetList(GetHandle(), Items, 64, OutCount);
    }
};

class EventDescription : MockHandle {
public:
    FMOD_RESULT is3D(bool* bOut) const {
        int Value = 0;
        const FMOD_RESULT Result = FMOD_Studio_EventDescription_Is3D(GetHandle(), &Value);
        return *bOut = Value != 0, Result;
    }
    FMOD_RESULT getParameterDescriptionCount(int* OutCount) const { return FMOD_Studio_EventDescription_GetParameterDescriptionCount(GetHandle(), OutCount); }
    FMOD_RESULT getParameterDescriptionByIndex(int Index, FMOD_STUDIO_PARAMETER_DESCRIPTION* Out) const {
        FmodParameter Parameter{};
        const FMOD_RESULT Result = FMOD_Studio_EventDescription_GetParameterDescriptionByIndex(GetHandle(), Index, &Parameter);
        return *Out = {Parameter.name, Parameter.initial}, Result;
    }
};

class EventInstance : MockHandle {
public:
    FMOD_RESULT getDescription(EventDescription** Out) const { return FMOD_Studio_EventInstance_GetDescription(GetHandle(), reinterpret_cast<void**>(Out)); }
    FMOD_RESULT setParameterByName(const char* Name, float Value) {
        EventDescription* Event = nullptr;
        FmodParameter Parameter{};
        getDescription(&Event);
        FMOD_Studio_EventDescription_GetParameterDescriptionByName(Event, Name, &Parameter);
        return FMOD_Studio_EventInstance_SetParameterByID(GetHandle(), Parameter.id, Value, 0);
    }
};

class Bank : MockHandle {
public:
    FMOD_RESULT getEventCount(int* OutCount) const { return CountItems(FMOD_Studio_Bank_GetEventList, OutCount); }
    FMOD_RESULT getEventList(EventDescription** Out, int Capacity, int* OutCount) const {
        return FMOD_Studio_Bank_GetEventList(GetHandle(), reinterpret_cast<void**>(Out), Capacity, OutCount);
    }
};

class System : MockHandle {
public:
    FMOD_RESULT getBankCount(int* OutCount) const { return CountItems(FMOD_Studio_System_GetBankList, OutCount); }
    FMOD_RESULT getBankList(Bank** Out, int Capacity, int* OutCount) const {
        return FMOD_Studio_System_GetBankList(GetHandle(), reinterpret_cast<void**>(Out), Capacity, OutCount);
    }
};
}  // namespace FMOD::Studio
