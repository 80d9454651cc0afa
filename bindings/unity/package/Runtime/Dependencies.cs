using System;

namespace Sonotrace.Unity
{
    /// <summary>What the package compiles and runs without, and the messages that report its absence.</summary>
    internal static class Dependencies
    {
        public const string MissingLibraryMessage = "The package has no native library that loads on this platform, so sound plays as authored.";
        public const string MissingFmodMessage =
            "FMOD for Unity is not in the project, so no event is driven. Import FMOD for Unity 2.02.07 or later; the editor then defines SONOTRACE_FMOD.";

        private static readonly Lazy<string> LoadError = new Lazy<string>(TryLoadLibrary);

        public static bool HasLibrary => LoadError.Value == null;

        /// <summary>The loader's message, or null if the library loaded.</summary>
        public static string LibraryLoadError => LoadError.Value;

        private static string TryLoadLibrary()
        {
            try
            {
                Native.sono_abi_version();
                return null;
            }
            catch (DllNotFoundException error)
            {
                return $"{nameof(DllNotFoundException)}: {error.Message}";
            }
        }
    }
}
