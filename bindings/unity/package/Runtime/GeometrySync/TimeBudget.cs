using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>A deadline on the real-time clock.</summary>
    internal readonly struct TimeBudget
    {
        /// <summary>Reading the clock costs as much as a trivial step, so loops read it once per this many.</summary>
        private const int StepsPerClockRead = 16;

        private readonly double deadlineSeconds;

        public TimeBudget(double seconds) => deadlineSeconds = Time.realtimeSinceStartupAsDouble + seconds;

        public double RemainingSeconds => deadlineSeconds - Time.realtimeSinceStartupAsDouble;
        public bool IsExhausted => RemainingSeconds <= 0;

        public static bool IsClockReadDue(long stepCount) => stepCount % StepsPerClockRead == 0;

        public bool IsExhaustedAfter(long stepCount) => IsClockReadDue(stepCount) && IsExhausted;
    }
}
