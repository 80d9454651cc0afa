// Mocks of Unreal's debug canvas, Message Log and tool menus.
#pragma once

#include "engine.h"

struct FSceneInterface {
    UWorld* GetWorld() const { return MockWorld; }
    UWorld* MockWorld = nullptr;
};
struct FSceneViewFamily {
    FSceneInterface* Scene = nullptr;
};
// It looks along -X.
struct FSceneView {
    struct FViewMatrices {
        const FVector& GetViewOrigin() const { return MockOrigin; }
        FVector MockOrigin;
    };
    FVector GetViewDirection() const { return {-1, 0, 0}; }
    const FSceneViewFamily* Family = nullptr;
    FViewMatrices ViewMatrices;
};

class UFont;
struct UEngine {
    static UFont* GetSmallFont() { return nullptr; }
};
inline UEngine MockEngine;
inline UEngine* GEngine = &MockEngine;

struct UCanvas {
    FVector Project(const FVector& Point) const { return {Point.Y, -Point.Z, 0}; }
    void SetDrawColor(FColor Color) { MockColor = Color; }
    float DrawText(const UFont*, const FString& Text, float, float) { return MockLabels.emplace(Mock::Narrow(*Text), MockColor), 0; }

    FSceneView* SceneView = nullptr;
    FColor MockColor = FColor::White;
    std::map<std::string, FColor> MockLabels;
    std::vector<TPair<FVector, FVector>> MockLines;
};
inline void DrawDebugCanvasLine(UCanvas* Canvas, const FVector& Start, const FVector& End, const FColor&) { Canvas->MockLines.push_back({Start, End}); }

using FDebugDrawDelegate = TDelegate<void, UCanvas*, APlayerController*>;
struct UDebugDrawService {
    static FDelegateHandle Register(const TCHAR* ShowFlag, const FDebugDrawDelegate& Delegate) {
        MockDelegates[++MockLastId] = {ShowFlag, Delegate};
        return {MockLastId};
    }
    static void Unregister(FDelegateHandle Handle) { MockDelegates.erase(Handle.MockId); }
    static void MockDraw(const std::wstring& ShowFlag, UCanvas& Canvas) {
        for (const auto& [Id, Registration] : MockDelegates) {
            if (Registration.Key == ShowFlag) Registration.Value.MockFunction(&Canvas, nullptr);
        }
    }
    static inline std::map<int32, TPair<std::wstring, FDebugDrawDelegate>> MockDelegates;
    static inline int32 MockLastId = 0;
};

// A game target cannot link the rest.
#if WITH_EDITOR
struct UEditorEngine {
    struct FWorldContext {
        UWorld* World() const { return MockWorld; }
        UWorld* MockWorld = nullptr;
    };
    FWorldContext& GetEditorWorldContext() { return MockContext; }
    TObjectPtr<UWorld> PlayWorld;
    FWorldContext MockContext;
};
inline UEditorEngine MockEditor;
inline UEditorEngine* GEditor = &MockEditor;

struct FTextToken {
    static FString Create(const FText& Text) { return Text.Text; }
};
struct FUObjectToken {
    static FString Create(const UObject* Object) { return Object->GetName(); }
};
struct FTokenizedMessage {
    FTokenizedMessage* AddToken(const FString& Token) { return MockText += " " + Mock::Narrow(*Token), this; }
    std::string MockText;
};
namespace EMessageSeverity {
enum Type { Warning, Info };
}

struct FMessageLogModule {
    void RegisterLogListing(const FName& Name, const FText&) { MockListings[Name]; }
    bool UnregisterLogListing(const FName& Name) { return MockListings.erase(Name) > 0; }
    // The current page of each listing.
    static inline std::map<FName, std::vector<FTokenizedMessage>> MockListings;
};

class FMessageLog {
public:
    explicit FMessageLog(const FName& Name) : Page(FMessageLogModule::MockListings.at(Name)) {}
    void NewPage(const FText&) { Page.clear(); }
    FTokenizedMessage* Info() { return &Page.emplace_back(FTokenizedMessage{"Info:"}); }
    FTokenizedMessage* Info(const FText& Text) { return Info()->AddToken(Text.Text); }
    FTokenizedMessage* Warning(const FText& Text) { return Page.emplace_back(FTokenizedMessage{"Warning:"}).AddToken(Text.Text); }
    void Open(EMessageSeverity::Type, bool) {}

private:
    std::vector<FTokenizedMessage>& Page;
};

struct FModuleManager {
    static FModuleManager Get() { return {}; }
    bool IsModuleLoaded(const FName&) const { return true; }
    template <class T> static T LoadModuleChecked(const FName&) { return {}; }
};

using FExecuteAction = TDelegate<void>;
using FCanExecuteAction = TDelegate<bool>;
using FIsActionChecked = TDelegate<bool>;
struct FUIAction {
    FUIAction(FExecuteAction InExecute, FCanExecuteAction = {}, FIsActionChecked InIsChecked = {}) : ExecuteAction(InExecute), MockIsChecked(InIsChecked) {}
    FExecuteAction ExecuteAction;
    FIsActionChecked MockIsChecked;
};
struct FSlateIcon {};
enum class EUserInterfaceActionType { Button, ToggleButton };

struct FToolMenuSection {
    void AddMenuEntry(FName, const FText& Label, const FText&, FSlateIcon, const FUIAction& Action, EUserInterfaceActionType = EUserInterfaceActionType::Button) {
        MockActionsByLabel.emplace(Label.Text.Text, Action);
    }
    std::map<std::wstring, FUIAction> MockActionsByLabel;
};
struct UToolMenu {
    FToolMenuSection& AddSection(FName, const FText&) { return MockSection; }
    FToolMenuSection MockSection;
};
struct FToolMenuOwnerScoped {
    explicit FToolMenuOwnerScoped(void*) {}
};
struct UToolMenus {
    static UToolMenus* Get() {
        static UToolMenus Instance;
        return &Instance;
    }
    static void RegisterStartupCallback(const FSimpleMulticastDelegate::FDelegate& Callback) { Callback.MockFunction(); }
    static void UnRegisterStartupCallback(void*) {}
    static void UnregisterOwner(void*) { Get()->MockMenus.clear(); }
    UToolMenu* ExtendMenu(FName Name) { return &MockMenus[Name]; }
    std::map<FName, UToolMenu> MockMenus;
};
#endif
