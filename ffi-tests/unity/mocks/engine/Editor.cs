#if UNITY_EDITOR
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public enum PlayModeStateChange { EnteredEditMode, ExitingEditMode, EnteredPlayMode, ExitingPlayMode }
    public enum BuildTarget { StandaloneLinux64, WebGL }
    public enum BuildTargetGroup { Standalone, WebGL }
    public class InitializeOnLoadMethodAttribute : Attribute { }
    public class AssetPostprocessor { }
    public static class MeshUtility { public static Mesh.MeshDataArray AcquireReadOnlyMeshData(Mesh mesh) => new Mesh.MeshDataArray { mesh = mesh }; }
    public static class EditorUserBuildSettings { public static BuildTarget activeBuildTarget { get; internal set; } }
    public static class BuildPipeline { public static BuildTargetGroup GetBuildTargetGroup(BuildTarget target) => (BuildTargetGroup)target; }

    public sealed class MenuItem : Attribute
    {
        public readonly string menuItem;
        public MenuItem(string itemName) => menuItem = itemName;
    }

    public static class AssemblyReloadEvents
    {
        public static event Action beforeAssemblyReload;
        internal static void Raise() => beforeAssemblyReload();
    }

    public static class EditorApplication
    {
        public static event Action<PlayModeStateChange> playModeStateChanged;
        internal static void Raise(PlayModeStateChange change) => playModeStateChanged(change);

        public static bool ExecuteMenuItem(string menuItemPath)
        {
            Player.FindStaticMethods().Single(method => method.GetCustomAttribute<MenuItem>()?.menuItem == menuItemPath).Invoke(null, null);
            return true;
        }
    }

    public static class EditorUtility
    {
        internal static Object[] dependencies = { };
        public static Object[] CollectDependencies(Object[] roots) => dependencies;
    }

    public static class PlayerSettings
    {
        internal static readonly Dictionary<string, string[]> Symbols = new Dictionary<string, string[]>();
        /// <summary>Each write recompiles the project.</summary>
        internal static int writeCount;

        public static void GetScriptingDefineSymbols(Build.NamedBuildTarget buildTarget, out string[] defines) =>
            defines = Symbols.TryGetValue(buildTarget.TargetName, out string[] symbols) ? symbols : Array.Empty<string>();

        public static void SetScriptingDefineSymbols(Build.NamedBuildTarget buildTarget, string[] defines)
        {
            Symbols[buildTarget.TargetName] = defines;
            writeCount++;
        }
    }
}

namespace UnityEditor.Compilation
{
    public static class CompilationPipeline
    {
        internal static readonly Dictionary<string, string> DefinitionPaths = new Dictionary<string, string>();
        public static string GetAssemblyDefinitionFilePathFromAssemblyName(string assemblyName) =>
            DefinitionPaths.TryGetValue(assemblyName, out string path) ? path : null;
    }
}

namespace UnityEditor.PackageManager
{
    public sealed class PackageInfo
    {
        internal static PackageInfo installed;
        public string documentationUrl { get; internal set; } = "";
        public string resolvedPath { get; internal set; }
        public static PackageInfo FindForAssembly(Assembly assembly) => installed;
    }
}

namespace UnityEditor.Build
{
    public interface IProcessSceneWithReport
    {
        int callbackOrder { get; }
        void OnProcessScene(UnityEngine.SceneManagement.Scene scene, Reporting.BuildReport report);
    }

    public readonly struct NamedBuildTarget
    {
        public static readonly NamedBuildTarget Standalone = new NamedBuildTarget("Standalone"), Server = new NamedBuildTarget("Server");
        public static readonly NamedBuildTarget Android = new NamedBuildTarget("Android"), iOS = new NamedBuildTarget("iPhone");
        NamedBuildTarget(string name) => TargetName = name;
        public string TargetName { get; }
        public static NamedBuildTarget FromBuildTargetGroup(BuildTargetGroup group) => new NamedBuildTarget(group.ToString());
    }
}

namespace UnityEditor.Build.Reporting
{
    public class BuildReport { }
}
#endif
