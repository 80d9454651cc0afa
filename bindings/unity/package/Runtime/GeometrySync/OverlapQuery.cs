using System;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>A sphere overlap query whose buffer grows. Unity truncates the results to the buffer with no error.</summary>
    internal sealed class OverlapQuery
    {
        private Collider[] results = new Collider[64];

        /// <summary>The span is valid until the next call.</summary>
        public Span<Collider> FindColliders(Vector3 centre, float radius, QueryTriggerInteraction triggers)
        {
            while (true)
            {
                int count = Physics.OverlapSphereNonAlloc(centre, radius, results, Physics.AllLayers, triggers);
                if (count < results.Length) return results.AsSpan(0, count);
                results = new Collider[4 * count];
            }
        }
    }
}
