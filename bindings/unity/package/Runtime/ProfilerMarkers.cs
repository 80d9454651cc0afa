using Unity.Profiling;

namespace Sonotrace.Unity
{
    /// <summary>The main thread's samples in Unity's Profiler. They have no cost in a release player.</summary>
    internal static class ProfilerMarkers
    {
        public static readonly ProfilerMarker ImportLevel = Create("ImportLevel");
        public static readonly ProfilerMarker ScanScenes = Create("ScanScenes");
        public static readonly ProfilerMarker ImportColliders = Create("ImportColliders");
        public static readonly ProfilerMarker PollColliders = Create("PollColliders");
        public static readonly ProfilerMarker UpdateEndpoints = Create("UpdateEndpoints");
        public static readonly ProfilerMarker UpdateFmod = Create("UpdateFmod");
        public static readonly ProfilerMarker Commit = Create("Commit");
        public static readonly ProfilerMarker WaitForLevel = Create("WaitForLevel");

        private static ProfilerMarker Create(string name) => new ProfilerMarker(ProfilerCategory.Audio, "Sonotrace." + name);
    }
}
