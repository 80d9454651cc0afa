using System;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Compilation;

namespace Sonotrace.Unity.Editor
{
    /// <summary>
    /// Defines SONOTRACE_FMOD, on which the FMOD assemblies depend, while FMOD for Unity is in the project. An assembly
    /// definition's versionDefines cannot detect it, because it is not a UPM package.
    /// </summary>
    internal sealed class FmodDefineUpdater : AssetPostprocessor
    {
        private const string Symbol = "SONOTRACE_FMOD";

        private static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom, bool didDomainReload)
        {
            if (!didDomainReload && !imported.Concat(deleted).Any(path => path.EndsWith(".asmdef", StringComparison.Ordinal))) return;
            // The compilation pipeline can still list a definition that this import deleted.
            bool hasFmod = File.Exists(CompilationPipeline.GetAssemblyDefinitionFilePathFromAssemblyName("FMODUnity"));
            // A build script can build a target that has never been active, so every target that has a library is updated.
            NamedBuildTarget activeTarget = NamedBuildTarget.FromBuildTargetGroup(BuildPipeline.GetBuildTargetGroup(EditorUserBuildSettings.activeBuildTarget));
            foreach (NamedBuildTarget target in new[] { NamedBuildTarget.Standalone, NamedBuildTarget.Server, NamedBuildTarget.Android, NamedBuildTarget.iOS, activeTarget })
            {
                PlayerSettings.GetScriptingDefineSymbols(target, out string[] symbols);
                if (symbols.Contains(Symbol) == hasFmod) continue;
                PlayerSettings.SetScriptingDefineSymbols(target, (hasFmod ? symbols.Append(Symbol) : symbols.Where(symbol => symbol != Symbol)).ToArray());
            }
        }
    }
}
