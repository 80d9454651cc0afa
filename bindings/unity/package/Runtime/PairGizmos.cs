using System;
using System.Text;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>Draws an emitter's occlusion rays, the walls on its direct path, its diffraction path and its values.</summary>
    internal static class PairGizmos
    {
        private static readonly Color ClearColour = new Color(0.34f, 0.71f, 0.91f), OccludedColour = new Color(0.84f, 0.37f, 0);
        private static readonly Color PathColour = new Color(0.94f, 0.89f, 0.26f);
        private static readonly SonoLine[] Lines = new SonoLine[Sono.MaxLines];
        private static readonly SonoWall[] Walls = new SonoWall[8];
        private static readonly SonoVector3D[] Path = new SonoVector3D[64];

        public static void Draw(Simulation simulation, SonoEmitter emitter)
        {
            foreach (SonoListener listener in simulation.Listeners)
            {
                SonoExplanation pair = emitter.Explain(listener, Lines, Walls, Path);
                if (pair.Propagation.Status != SonoStatus.Ready) continue;
                foreach (SonoLine line in GetFilledSpan(Lines, pair.LineCount))
                {
                    Gizmos.color = line.Blocked ? OccludedColour : ClearColour;
                    Gizmos.DrawLine(pair.ListenerPosition.ToUnity(), line.Stop.ToUnity());
                }
                Gizmos.color = OccludedColour;
                foreach (SonoWall wall in GetFilledSpan(Walls, pair.WallCount)) Gizmos.DrawWireSphere(wall.Entry.ToUnity(), 0.08f);
                Gizmos.color = PathColour;
                Span<SonoVector3D> path = GetFilledSpan(Path, pair.PathCount);
                for (int i = 1; i < path.Length; i++) Gizmos.DrawLine(path[i - 1].ToUnity(), path[i].ToUnity());
                Gizmos.DrawWireSphere(pair.Propagation.ApparentPosition.ToUnity(), 0.15f);
#if UNITY_EDITOR
                UnityEditor.Handles.Label(pair.EmitterPosition.ToUnity(), FormatLabel(simulation, pair));
#endif
            }
        }

        private static Span<T> GetFilledSpan<T>(T[] buffer, uint count) => new Span<T>(buffer, 0, Math.Min(buffer.Length, (int)count));

        private static string FormatLabel(Simulation simulation, in SonoExplanation pair)
        {
            SonoPropagation propagation = pair.Propagation;
            var text = new StringBuilder($"occlusion {propagation.Occlusion:0.00}, obstruction {propagation.Obstruction:0.00}");
            text.Append($"\ngain {PropagationText.FormatGain(propagation.Gain)}");
            text.Append($"\npath {PropagationText.FormatPath(propagation)}");
            foreach (SonoWall wall in GetFilledSpan(Walls, pair.WallCount))
            {
                Component source = simulation.Find(wall.UserId);
                text.Append($"\n{(source == null ? "a wall" : source.name)}: {wall.LossDb.Mid:0} dB");
            }
            return text.ToString();
        }
    }
}
