using UnityEditor;

namespace Sonotrace.Unity.Editor
{
    /// <summary>Help boxes for missing dependencies. Each method returns true, and draws nothing, if its dependency is present.</summary>
    internal static class DependencyHelp
    {
        public static bool RequireLibrary() => Require(Dependencies.HasLibrary, Dependencies.MissingLibraryMessage);

        public static bool RequireFmod() => Require(Simulation.HasFmod, Dependencies.MissingFmodMessage);

        private static bool Require(bool isPresent, string message)
        {
            if (!isPresent) EditorGUILayout.HelpBox(message, MessageType.Warning);
            return isPresent;
        }
    }
}
