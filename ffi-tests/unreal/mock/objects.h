// Mocks of Unreal's objects, modules and platform services.
#pragma once

#include "vectors.h"

#define UCLASS(...)
#define USTRUCT(...)
#define UENUM(...)
#define UMETA(...)
#define UPROPERTY(...)
#define UFUNCTION(...)
// Each engine class below names itself `Super`, which is what its direct subclasses need.
#define GENERATED_BODY()

class UObject;
class UWorld;
struct FPropertyChangedEvent {};

namespace Mock {
// By unique id. As in the engine, an id is used again once its object has gone.
inline std::vector<UObject*> Objects;
inline uint64 LastSerial = 0;
}  // namespace Mock

class UObject {
public:
    using Super = UObject;
    UObject() : Id(static_cast<uint32>(std::find(Mock::Objects.begin(), Mock::Objects.end(), nullptr) - Mock::Objects.begin())) {
        Mock::Objects.resize(std::max<size_t>(Mock::Objects.size(), Id + 1));
        Mock::Objects[Id] = this;
    }
    UE_NONCOPYABLE(UObject);
    virtual ~UObject() { Mock::Objects[Id] = nullptr; }
#if WITH_EDITOR
    virtual void PostEditChangeProperty(FPropertyChangedEvent&) {}
#endif
    uint32 GetUniqueID() const { return Id; }
    FString GetName() const { return MockName; }
    UWorld* GetWorld() const { return MockWorld; }

    FString MockName;
    UWorld* MockWorld = nullptr;
    const uint64 MockSerial = ++Mock::LastSerial;

private:
    uint32 Id;
};

template <class T> T* Cast(UObject* Object) { return dynamic_cast<T*>(Object); }
template <class T> const T* Cast(const UObject* Object) { return dynamic_cast<const T*>(Object); }
inline FString GetNameSafe(const UObject* Object) { return Object ? Object->GetName() : TEXT("None"); }
inline FString GetPathNameSafe(const UObject* Object) { return GetNameSafe(Object); }

template <class T> T* GetMutableDefault() {
    static T Default;
    return &Default;
}
template <class T> const T* GetDefault() { return GetMutableDefault<T>(); }

template <class T> struct TObjectPtr {
    TObjectPtr(T* InObject = nullptr) : Object(InObject) {}
    operator T*() const { return Object; }
    T& operator*() const { return *Object; }
    T* Object;
};

template <class T> struct TSoftObjectPtr {
    T* Get() const { return Object; }
    T* LoadSynchronous() const { return Object; }
    auto operator<=>(const TSoftObjectPtr&) const = default;
    T* Object = nullptr;
};

struct FObjectKey {
    explicit FObjectKey(const UObject* Object) : Serial(Object->MockSerial) {}
    auto operator<=>(const FObjectKey&) const = default;
    uint64 Serial;
};

template <class T> class TWeakObjectPtr {
public:
    TWeakObjectPtr(T* InObject = nullptr) : Id(InObject ? InObject->GetUniqueID() : 0), Serial(InObject ? InObject->MockSerial : 0) {}
    T* Get(bool /*bEvenIfGarbage*/ = false) const {
        UObject* Object = Serial != 0 ? Mock::Objects[Id] : nullptr;
        return Object && Object->MockSerial == Serial ? static_cast<T*>(Object) : nullptr;
    }

private:
    uint32 Id;
    uint64 Serial;
};

template <class T> class TObjectIterator {
public:
    TObjectIterator() { ++*this; }
    explicit operator bool() const { return Object != nullptr; }
    void operator++() {
        for (Object = nullptr; !Object && Next < Mock::Objects.size(); ++Next) Object = Cast<T>(Mock::Objects[Next]);
    }
    T* operator*() const { return Object; }
    T* operator->() const { return Object; }

private:
    T* Object = nullptr;
    size_t Next = 0;
};

class UDataAsset : public UObject {};
class UDeveloperSettings : public UObject {
public:
    virtual FName GetCategoryName() const { return FName(TEXT("Engine")); }
};

class IModuleInterface {
public:
    virtual ~IModuleInterface() = default;
    virtual void StartupModule() {}
    virtual void ShutdownModule() {}
};
#define IMPLEMENT_MODULE(Class, Name) std::unique_ptr<IModuleInterface> Make##Name##Module() { return std::make_unique<Class>(); }

struct FCoreDelegates {
    static inline FSimpleMulticastDelegate OnEnginePreExit;
    static inline TMulticastDelegate<UWorld*, FIntVector, FIntVector> PostWorldOriginOffset;
};
struct FApp {
    static double GetDeltaTime() { return 1.0 / 60; }
};

namespace Mock {
// A simulated clock, which only the engine calls that a test gives a cost advance.
inline double ClockSeconds = 0;
inline std::map<std::string, double> Counters;
inline std::set<std::string> EnteredScopes;
}  // namespace Mock
struct FPlatformTime {
    static double Seconds() { return Mock::ClockSeconds; }
};

#define DECLARE_STATS_GROUP(Label, Group, Category) struct Group
#define DECLARE_CYCLE_STAT(Label, Stat, Group) inline constexpr Group* Stat = nullptr
#define DECLARE_FLOAT_COUNTER_STAT DECLARE_CYCLE_STAT
#define DECLARE_DWORD_COUNTER_STAT DECLARE_CYCLE_STAT
#define SCOPE_CYCLE_COUNTER(Stat) ((void)Stat, Mock::EnteredScopes.insert(#Stat))
#define TRACE_CPUPROFILER_EVENT_SCOPE(Name) Mock::EnteredScopes.insert(#Name)
#define INC_DWORD_STAT_BY(Stat, Amount) ((void)Stat, Mock::Counters[#Stat] += (Amount))
#define INC_FLOAT_STAT_BY INC_DWORD_STAT_BY

struct FPlatformProcess {
    static void* GetDllHandle(const TCHAR*) { return nullptr; }
    static void FreeDllHandle(void*) {}
};
struct IPlugin {
    FString GetBaseDir() const;
};
struct IPluginManager {
    static IPluginManager& Get();
    std::shared_ptr<IPlugin> FindPlugin(const FString& Name);
};
struct FPaths {
    static bool IsRelative(const FString& Path) { return Path.Text[0] != L'/'; }
    static FString ProjectSavedDir() { return TEXT("."); }
};
struct IFileManager {
    static IFileManager Get() { return {}; }
    FString ConvertToAbsolutePathForExternalAppForWrite(const TCHAR* Path) { return Path; }
};

namespace Mock {
inline std::map<std::wstring, double> Console;
}
enum EConsoleVariableFlags { ECVF_SetByConsole };
template <class T> struct TAutoConsoleVariable {
    TAutoConsoleVariable(const TCHAR* InName, T Default, const TCHAR*) : Name(InName) { Mock::Console[Name] = Default; }
    T GetValueOnGameThread() const { return static_cast<T>(Mock::Console[Name]); }
    TAutoConsoleVariable* operator->() { return this; }
    void Set(T Value, EConsoleVariableFlags) { Mock::Console[Name] = Value; }
    const TCHAR* Name;
};
