using System;
using System.Collections.Generic;

namespace UnityEngine
{
    /// <summary>Real time. By default it is simulated from the count of engine calls, so that tests are deterministic.</summary>
    static class Clock
    {
        public const double SecondsPerEngineCall = 50e-9;

        public static long EngineCallCount;
        /// <summary>Replaces the simulated time, for benchmarks.</summary>
        public static Func<double> ReadSeconds;
        /// <summary>Time that the mocks spent on work that Unity does not do.</summary>
        public static double ExcludedSeconds;

        public static double Seconds => (ReadSeconds?.Invoke() ?? EngineCallCount * SecondsPerEngineCall) - ExcludedSeconds;
    }

    public static class Time
    {
        public static float time { get; internal set; }
        public static float deltaTime { get; internal set; }
        public static float unscaledDeltaTime => deltaTime;

        public static double realtimeSinceStartupAsDouble
        {
            get
            {
                Clock.EngineCallCount++;
                return Clock.Seconds;
            }
        }
    }
}

namespace Unity.Profiling
{
    public readonly struct ProfilerCategory { public static ProfilerCategory Audio => default; }

    public struct ProfilerMarker
    {
        internal static readonly HashSet<string> SampledNames = new HashSet<string>();
        internal static int openSampleCount;

        readonly string name;

        public ProfilerMarker(ProfilerCategory category, string name) => this.name = name;

        public AutoScope Auto()
        {
            SampledNames.Add(name);
            openSampleCount++;
            return default;
        }

        public struct AutoScope : IDisposable { public void Dispose() => openSampleCount--; }
    }
}
