// Loads the native library, and logs its errors.
#pragma once

#include "CoreMinimal.h"
#include "SonotraceNative.h"

DECLARE_LOG_CATEGORY_EXTERN(LogSonotrace, Log, All);

namespace Sonotrace
{
/** On failure, logs one message with the cause and returns false. */
bool LoadNativeLibrary();
void UnloadNativeLibrary();

/** No function of the library may be called unless this returns true. */
bool IsLoaded();

/** Broadcast before FMOD's system or the library is released: the worker threads must not call either afterwards. */
FSimpleMulticastDelegate& OnStopWorlds();

/** Returns whether `Code` is SONO_OK. Otherwise logs the library's error message with the path of `Subject`. */
bool CheckResult(SonoResult Code, const UObject* Subject);

/** Returns the value, which is null after a failure. Logs a failure as CheckResult does. */
template <class T>
T GetCheckedValue(sono::Result<T> Result, const UObject* Subject)
{
	CheckResult(Result.code, Subject);
	return MoveTemp(Result.value);
}

/** Copies `Value` to `Target` bytewise, and returns whether they differed. */
template <class T>
bool AssignIfChanged(T& Target, const T& Value)
{
	const bool bChanged = FMemory::Memcmp(&Target, &Value, sizeof(T)) != 0;
	FMemory::Memcpy(&Target, &Value, sizeof(T));
	return bChanged;
}
}
