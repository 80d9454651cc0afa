using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>The listeners' positions, double-buffered: those reported in one frame are used in the next.</summary>
    internal sealed class ListenerPositions
    {
        private List<Vector3> reported = new List<Vector3>();

        public List<Vector3> Current { get; private set; } = new List<Vector3>();

        public void Report(Vector3 position)
        {
            if (!reported.Contains(position)) reported.Add(position);
        }

        public void SwapBuffers()
        {
            (Current, reported) = (reported, Current);
            reported.Clear();
        }

        /// <summary>The distance from <paramref name="bounds"/> to the nearest listener, or infinity with no listener.</summary>
        public float GetDistance(Bounds bounds)
        {
            float distance = float.PositiveInfinity;
            Vector3 centre = bounds.center, size = bounds.size;
            foreach (Vector3 position in Current)
            {
                var separation = new Vector3(
                    Mathf.Max(Mathf.Abs(position.x - centre.x) - size.x / 2, 0),
                    Mathf.Max(Mathf.Abs(position.y - centre.y) - size.y / 2, 0),
                    Mathf.Max(Mathf.Abs(position.z - centre.z) - size.z / 2, 0));
                distance = Mathf.Min(distance, separation.magnitude);
            }
            return distance;
        }
    }
}
