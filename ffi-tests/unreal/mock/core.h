// Mocks of Unreal's Core: containers, strings, maths and delegates. Each has the engine's name and signature,
// and only as much behaviour as the tests need.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <cwctype>
#include <functional>
#include <map>
#include <memory>
#include <limits>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

using uint8 = uint8_t;
using uint16 = uint16_t;
using int16 = int16_t;
using int32 = int32_t;
using uint32 = uint32_t;
using uint64 = unsigned long long;
// Not char, so that a missing conversion does not compile.
using TCHAR = wchar_t;

enum { INDEX_NONE = -1 };
#define MAX_int32 (std::numeric_limits<int32>::max())
#define MAX_dbl (std::numeric_limits<double>::max())
#define TEXT(text) L##text
#define THIRD_PARTY_INCLUDES_START
#define THIRD_PARTY_INCLUDES_END
#define SONOTRACE_API
#define UE_ARRAY_COUNT(array) (sizeof(array) / sizeof(array[0]))
#define UE_NONCOPYABLE(Type) Type(const Type&) = delete; Type& operator=(const Type&) = delete
// Names that the engine takes as macros, which a header that it includes must not use.
#define check(condition) check_is_a_macro
#define verify(condition) verify_is_a_macro
#define ensure(condition) ensure_is_a_macro

template <class T> std::remove_reference_t<T>&& MoveTemp(T&& Value) { return std::move(Value); }
template <class T> void Swap(T& A, T& B) { std::swap(A, B); }

struct FMemory {
    static int Memcmp(const void* A, const void* B, size_t Size) { return std::memcmp(A, B, Size); }
    static void Memcpy(void* To, const void* From, size_t Size) { std::memcpy(To, From, Size); }
};

struct FMath {
    template <class T> static T Min(T A, T B) { return std::min(A, B); }
    template <class T> static T Max(T A, T B) { return std::max(A, B); }
    template <class T> static T Max3(T A, T B, T C) { return std::max({A, B, C}); }
    template <class T> static T Clamp(T Value, T Low, T High) { return std::clamp(Value, Low, High); }
    static double Sqrt(double Value) { return std::sqrt(Value); }
};

template <class T> struct TUniquePtr : std::unique_ptr<T> {
    using std::unique_ptr<T>::unique_ptr;
    void Reset() { this->reset(); }
};
template <class T, class... Args> TUniquePtr<T> MakeUnique(Args&&... Arguments) { return TUniquePtr<T>(new T(std::forward<Args>(Arguments)...)); }

template <class T> struct TPimplPtr : std::shared_ptr<T> {
    void Reset() { this->reset(); }
};
template <class T, class... Args> TPimplPtr<T> MakePimpl(Args&&... Arguments) { return {std::make_shared<T>(std::forward<Args>(Arguments)...)}; }

template <class T> struct TRefCountPtr : std::shared_ptr<T> {
    bool IsValid() const { return this->get() != nullptr; }
    T* GetReference() const { return this->get(); }
};

template <class Enum> struct TEnumAsByte {
    TEnumAsByte(Enum InValue) : Value(InValue) {}
    operator Enum() const { return Value; }
    Enum Value;
};

template <class K, class V> struct TPair {
    K Key;
    V Value;
};

template <class T> class TArray {
public:
    TArray() = default;
    TArray(std::initializer_list<T> List) : Items(List) {}
    int32 Num() const { return static_cast<int32>(Items.size()); }
    const T* GetData() const { return Items.data(); }
    void Add(const T& Item) { Items.push_back(Item); }
    T* GetData() { return Items.data(); }
    void AddUnique(const T& Item) { Contains(Item) ? void() : Add(Item); }
    void SetNumZeroed(int32 Count) { Items.resize(Count); }
    void Sort() { std::sort(Items.begin(), Items.end()); }
    bool IsValidIndex(int32 Index) const { return Index >= 0 && Index < Num(); }
    template <class Predicate> bool ContainsByPredicate(Predicate Test) const { return std::any_of(Items.begin(), Items.end(), Test); }
    void Reset() { Items.clear(); }
    void RemoveAt(int32 Index) { Items.erase(Items.begin() + Index); }
    void RemoveAtSwap(int32 Index) { std::swap(Items.at(Index), Items.back()), Items.pop_back(); }
    bool Contains(const T& Item) const { return std::find(Items.begin(), Items.end(), Item) != Items.end(); }
    T& operator[](int32 Index) { return Items.at(Index); }
    const T& operator[](int32 Index) const { return Items.at(Index); }
    auto begin() const { return Items.begin(); }
    auto end() const { return Items.end(); }

private:
    std::vector<T> Items;
};
template <class T> using TArrayView = std::span<T>;

template <class T> class TSet {
public:
    void Add(const T& Item) { Items.insert(Item); }
    void Remove(const T& Item) { Items.erase(Item); }
    bool Contains(const T& Item) const { return Items.count(Item) > 0; }
    void Reset() { Items.clear(); }
    auto begin() const { return Items.begin(); }
    auto end() const { return Items.end(); }

private:
    std::set<T> Items;
};

// As in the engine, adding an element may move the others.
template <class K, class V> class TMap {
public:
    const V* Find(const K& Key) const { return Contains(Key) ? &Pairs[Slots.at(Key)].Value : nullptr; }
    V* Find(const K& Key) { return Contains(Key) ? &FindChecked(Key) : nullptr; }
    int32 Num() const { return static_cast<int32>(Pairs.size()); }
    V& FindChecked(const K& Key) { return Pairs[Slots.at(Key)].Value; }
    bool Contains(const K& Key) const { return Slots.count(Key) > 0; }
    V& Add(const K& Key, V Value) { return FindOrAdd(Key) = std::move(Value); }
    V& FindOrAdd(const K& Key) {
        if (Slots.emplace(Key, Pairs.size()).second) Pairs.push_back({Key, V{}});
        return FindChecked(Key);
    }
    void Remove(const K& Key) {
        const size_t Slot = Slots.at(Key);
        std::swap(Pairs[Slot], Pairs.back());
        Slots[Pairs[Slot].Key] = Slot;
        Slots.erase(Key);
        Pairs.pop_back();
    }
    auto begin() const { return Pairs.begin(); }
    auto end() const { return Pairs.end(); }

private:
    std::map<K, size_t> Slots;
    std::vector<TPair<K, V>> Pairs;
};

struct FString {
    FString(const TCHAR* InText = L"") : Text(InText) {}
    const TCHAR* operator*() const { return Text.c_str(); }
    bool IsEmpty() const { return Text.empty(); }
    auto operator<=>(const FString&) const = default;
    static FString Join(const TArray<FString>& Parts, const TCHAR* Separator) {
        FString Joined;
        for (int32 Index = 0; Index < Parts.Num(); ++Index) Joined.Text += (Index > 0 ? Separator : L"") + Parts[Index].Text;
        return Joined;
    }
    void operator+=(const FString& Other) { Text += Other.Text; }
    FString operator/(const FString& Other) const { return (Text + L"/" + Other.Text).c_str(); }
    template <class... Args> static FString Printf(const TCHAR* Format, Args... Arguments) {
        static_assert(((std::is_arithmetic_v<Args> || std::is_same_v<Args, const TCHAR*>) && ...));
        std::wstring Wide = Format;
        for (size_t Position; (Position = Wide.find(L"%s")) != Wide.npos;) Wide.replace(Position, 2, L"%ls");
        TCHAR Buffer[2048];
        std::swprintf(Buffer, UE_ARRAY_COUNT(Buffer), Wide.c_str(), Arguments...);
        return Buffer;
    }
    std::wstring Text;
};
// As in the engine, comparison ignores letter case.
struct FName {
    FName(const TCHAR* InText) : Text(InText) {}
    FName(const char* InText) : Text(InText, InText + std::strlen(InText)) {}
    std::wstring ToLower() const {
        std::wstring Lower = Text;
        for (TCHAR& Character : Lower) Character = static_cast<TCHAR>(std::towlower(Character));
        return Lower;
    }
    bool operator==(const FName& Other) const { return ToLower() == Other.ToLower(); }
    bool operator<(const FName& Other) const { return ToLower() < Other.ToLower(); }
    std::wstring Text;
};
struct FText {
    static FText FromString(const FString& InText) { return {InText}; }
    FString Text;
};
#define LOCTEXT(Key, Literal) FText::FromString(((void)LOCTEXT_NAMESPACE, TEXT(Literal)))
struct FGuid {
    uint32 A = 0, B = 0, C = 0, D = 0;
};

namespace Mock {
inline std::wstring Widen(const char* Text) { return {Text, Text + std::strlen(Text)}; }
inline std::string Narrow(const TCHAR* Text) { return {Text, Text + std::wcslen(Text)}; }

enum EVerbosity { Verbose, Warning, Error };
inline std::vector<std::string> LoggedProblems;
inline void Log(EVerbosity Verbosity, const FString& Message) {
    if (Verbosity != Verbose) LoggedProblems.push_back(Narrow(*Message));
}
}  // namespace Mock

struct FTCHARToUTF8 {
    explicit FTCHARToUTF8(const TCHAR* Source) : Text(Mock::Narrow(Source)) {}
    const char* Get() const { return Text.c_str(); }
    std::string Text;
};

#define UTF8_TO_TCHAR(text) Mock::Widen(text).c_str()
#define TCHAR_TO_UTF8(text) Mock::Narrow(text).c_str()
#define DECLARE_LOG_CATEGORY_EXTERN(Name, Default, Compiled) extern int Name
#define DEFINE_LOG_CATEGORY(Name) int Name
#define UE_LOG(Category, Verbosity, ...) ((void)Category, Mock::Log(Mock::Verbosity, FString::Printf(__VA_ARGS__)))

template <class Result, class... Args> struct TDelegate {
    static TDelegate CreateStatic(Result (*Function)(Args...)) { return {Function}; }
    template <class T> static TDelegate CreateRaw(T* Object, Result (T::*Method)(Args...)) {
        return {[=](Args... Arguments) { return (Object->*Method)(Arguments...); }};
    }
    std::function<Result(Args...)> MockFunction;
};
struct FDelegateHandle {
    int32 MockId = 0;
};

template <class... Args> class TMulticastDelegate {
public:
    using FDelegate = TDelegate<void, Args...>;
    template <class T> void AddRaw(T* Object, void (T::*Method)(Args...)) {
        Bound.push_back({Object, [=](Args... Arguments) { (Object->*Method)(Arguments...); }});
    }
    template <class T> void AddUObject(T* Object, void (T::*Method)(Args...)) { AddRaw(Object, Method); }
    template <class T> void AddUniqueDynamic(T* Object, void (T::*Method)(Args...)) { RemoveAll(Object), AddRaw(Object, Method); }
    template <class T> void RemoveDynamic(T* Object, void (T::*)(Args...)) { RemoveAll(Object); }
    void RemoveAll(const void* Object) { std::erase_if(Bound, [=](const auto& Element) { return Element.Key == Object; }); }
    bool IsBound() const { return !Bound.empty(); }
    void Broadcast(Args... Arguments) const {
        for (const auto& Element : decltype(Bound)(Bound)) Element.Value(Arguments...);
    }

private:
    std::vector<TPair<const void*, std::function<void(Args...)>>> Bound;
};
using FSimpleMulticastDelegate = TMulticastDelegate<>;
