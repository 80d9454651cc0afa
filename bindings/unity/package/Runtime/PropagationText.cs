using System;

namespace Sonotrace.Unity
{
    /// <summary>Formats the result of one emitter and listener pair, for gizmos and inspectors.</summary>
    internal static class PropagationText
    {
        private const double MinGain = 1e-4;

        public static string FormatGain(SonoBands gain) => $"{ToDecibels(gain.Low):0} / {ToDecibels(gain.Mid):0} / {ToDecibels(gain.High):0} dB";

        public static string FormatPath(in SonoPropagation propagation) =>
            propagation.HasPath ? $"{propagation.PathLength:0.0} m, diffracted {propagation.BendDegrees:0}°" : "none";

        private static double ToDecibels(float gain) => 20 * Math.Log10(Math.Max(gain, MinGain));
    }
}
