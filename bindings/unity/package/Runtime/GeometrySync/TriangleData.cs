using System;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>A mesh's vertex positions and triangle indices. Built scenes serialise these fields by name.</summary>
    [Serializable]
    internal sealed class TriangleData
    {
        public Vector3[] vertices;
        public int[] indices;
        /// <summary>The exclusive end of each submesh in <see cref="indices"/>.</summary>
        public int[] ends;
    }
}
