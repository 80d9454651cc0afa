#include "SonotraceNativeLibrary.h"

#include "HAL/PlatformProcess.h"
#include "Interfaces/IPluginManager.h"
#include "UObject/Object.h"

DEFINE_LOG_CATEGORY(LogSonotrace);

static bool GSonotraceLoaded = false;
static void* GSonotraceDllHandle = nullptr;

bool Sonotrace::LoadNativeLibrary()
{
#if WITH_SONOTRACE_LIBRARY
#if PLATFORM_WINDOWS
	const FString Path = IPluginManager::Get().FindPlugin(TEXT("Sonotrace"))->GetBaseDir()
		/ TEXT("Source/ThirdParty/SonotraceLibrary/lib/windows-x86_64/sonotrace.dll");
	GSonotraceDllHandle = FPlatformProcess::GetDllHandle(*Path);
	if (!GSonotraceDllHandle)
	{
		UE_LOG(LogSonotrace, Error, TEXT("%s could not be loaded, so sounds play as they were authored."), *Path);
		return false;
	}
#endif
	GSonotraceLoaded = sono::is_compatible();
	if (!GSonotraceLoaded)
	{
		UE_LOG(LogSonotrace, Error, TEXT("The library has ABI version %u, expected %d."), sono_abi_version(), SONO_ABI_VERSION);
	}
#else
	UE_LOG(LogSonotrace, Warning, TEXT("Sonotrace/Source/ThirdParty/SonotraceLibrary/lib has no library for this platform, so sounds play as they were authored."));
#endif
	return GSonotraceLoaded;
}

void Sonotrace::UnloadNativeLibrary()
{
	GSonotraceLoaded = false;
	if (GSonotraceDllHandle)
	{
		FPlatformProcess::FreeDllHandle(GSonotraceDllHandle);
		GSonotraceDllHandle = nullptr;
	}
}

bool Sonotrace::IsLoaded()
{
	return GSonotraceLoaded;
}

FSimpleMulticastDelegate& Sonotrace::OnStopWorlds()
{
	static FSimpleMulticastDelegate Delegate;
	return Delegate;
}

bool Sonotrace::CheckResult(SonoResult Code, const UObject* Subject)
{
	if (Code != SONO_OK)
	{
		UE_LOG(LogSonotrace, Warning, TEXT("%s: %s"), *GetPathNameSafe(Subject), UTF8_TO_TCHAR(sono_last_error()));
	}
	return Code == SONO_OK;
}
