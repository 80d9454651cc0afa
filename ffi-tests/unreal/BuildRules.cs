// Runs the plugin's build rules, on mocks of Unreal's build tool, against the unpacked plugin in its first argument.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnrealBuildTool;

namespace UnrealBuildTool
{
    public enum UnrealTargetPlatform { Win64, Linux, Mac, Android, IOS, LinuxArm64 }

    public class ReadOnlyTargetRules
    {
        public UnrealTargetPlatform Platform;
        public bool bBuildEditor;
    }

    public class ModuleRules
    {
        public enum ModuleType { CPlusPlus, External }
        public enum PCHUsageMode { Default, UseExplicitOrSharedPCHs }

        public static string ModuleDirectory;
        public ModuleType Type;
        public PCHUsageMode PCHUsage;
        public List<string> PublicDependencyModuleNames = new List<string>(), PrivateDependencyModuleNames = new List<string>();
        public List<string> PublicSystemIncludePaths = new List<string>(), PublicAdditionalLibraries = new List<string>();
        public List<string> PublicDelayLoadDLLs = new List<string>(), RuntimeDependencies = new List<string>();
        public List<string> PublicDefinitions = new List<string>();
        public Dictionary<string, string> AdditionalPropertiesForReceipt = new Dictionary<string, string>();

        public ModuleRules(ReadOnlyTargetRules target) { }
    }
}

static class BuildRules
{
    static void Expect(bool condition, string description)
    {
        if (!condition) throw new Exception("expected " + description);
    }

    static SonotraceLibrary CreateLibraryRules(UnrealTargetPlatform platform) => new SonotraceLibrary(new ReadOnlyTargetRules { Platform = platform });

    static void CheckPackagedPlugin(string pluginDirectory)
    {
        ModuleRules.ModuleDirectory = Path.Combine(pluginDirectory, "Source/ThirdParty/SonotraceLibrary");
        SonotraceLibrary windows = CreateLibraryRules(UnrealTargetPlatform.Win64), linux = CreateLibraryRules(UnrealTargetPlatform.Linux);
        Expect(File.Exists(Path.Combine(windows.PublicSystemIncludePaths.Single(), "sonotrace/body.hpp")), "the headers");
        Expect(windows.PublicAdditionalLibraries.Single().EndsWith(".lib"), "an import library");
        Expect(linux.RuntimeDependencies.Single() == linux.PublicAdditionalLibraries.Single(), "the linked library to be staged");

        string stagedPath = windows.RuntimeDependencies.Single().Substring(pluginDirectory.Length + 1);
        string loaderSource = File.ReadAllText(Path.Combine(pluginDirectory, "Source/Sonotrace/Private/SonotraceNativeLibrary.cpp"));
        Expect(loaderSource.Contains('"' + stagedPath + '"'), "the module to load " + stagedPath);

        // Package Plugin copies Source and the descriptor by default, and other entries only if the filter lists them.
        string[] filters = File.ReadAllLines(Path.Combine(pluginDirectory, "Config/FilterPlugin.ini"));
        foreach (string name in Directory.GetFileSystemEntries(pluginDirectory).Select(Path.GetFileName).Except(new[] { "Config", "Source", "Sonotrace.uplugin" }))
        {
            Expect(filters.Contains("/" + name + "/...") || filters.Contains("/*" + Path.GetExtension(name)), "FilterPlugin.ini to list " + name);
        }
    }

    static void CheckEachPlatformWithAndWithoutLibrary(string scratchDirectory)
    {
        ModuleRules.ModuleDirectory = scratchDirectory;
        UnrealTargetPlatform[] platforms = Enum.GetValues(typeof(UnrealTargetPlatform)).Cast<UnrealTargetPlatform>().ToArray();
        foreach (UnrealTargetPlatform platform in platforms)
        {
            SonotraceLibrary rules = CreateLibraryRules(platform);
            int referenceCount = rules.PublicAdditionalLibraries.Count + rules.RuntimeDependencies.Count + rules.PublicDelayLoadDLLs.Count + rules.AdditionalPropertiesForReceipt.Count;
            Expect(rules.PublicDefinitions.Single() == "WITH_SONOTRACE_LIBRARY=0" && referenceCount == 0, "no library for " + platform);
        }
        foreach (string path in new[] { "windows-x86_64/sonotrace.dll", "windows-x86_64/sonotrace.lib", "linux-x86_64/libsonotrace.so", "macos/libsonotrace.dylib", "android-arm64/libsonotrace.so", "ios-arm64/libsonotrace.a" })
        {
            Directory.CreateDirectory(Path.Combine(scratchDirectory, "lib", Path.GetDirectoryName(path)));
            File.WriteAllText(Path.Combine(scratchDirectory, "lib", path), "");
        }
        foreach (UnrealTargetPlatform platform in platforms)
        {
            SonotraceLibrary rules = CreateLibraryRules(platform);
            int expectedCount = platform == UnrealTargetPlatform.LinuxArm64 ? 0 : 1;
            Expect(rules.PublicDefinitions.Single() == "WITH_SONOTRACE_LIBRARY=" + expectedCount && rules.PublicAdditionalLibraries.Count == expectedCount, expectedCount + " libraries for " + platform);
        }
    }

    static void Main(string[] arguments)
    {
        CheckPackagedPlugin(arguments[0]);
        CheckEachPlatformWithAndWithoutLibrary(arguments[1]);
        foreach (bool isEditor in new[] { false, true })
        {
            Sonotrace rules = new Sonotrace(new ReadOnlyTargetRules { bBuildEditor = isEditor });
            Expect(rules.PrivateDependencyModuleNames.Contains("UnrealEd") == isEditor, "only the editor to depend on UnrealEd");
        }
    }
}
