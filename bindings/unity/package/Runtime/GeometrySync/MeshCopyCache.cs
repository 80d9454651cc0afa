using System.Collections.Generic;
using Unity.Collections;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>
    /// The build-time copies of unreadable meshes, shared by all loaded scenes and kept off the managed heap. A copy
    /// outlives its first import, because a prefab can be instantiated again after its native mesh was released.
    /// </summary>
    internal static class MeshCopyCache
    {
        private static readonly Dictionary<Mesh, Entry> Entries = new Dictionary<Mesh, Entry>();

        public static void AddReference(Mesh mesh, TriangleData triangles)
        {
            if (!Entries.TryGetValue(mesh, out Entry entry))
                Entries[mesh] = entry = new Entry
                {
                    Vertices = new NativeArray<Vector3>(triangles.vertices, Allocator.Persistent),
                    Indices = new NativeArray<int>(triangles.indices, Allocator.Persistent),
                    SubMeshEnds = triangles.ends,
                };
            entry.ReferenceCount++;
        }

        public static void RemoveReference(Mesh mesh)
        {
            if (!Entries.TryGetValue(mesh, out Entry entry) || --entry.ReferenceCount > 0) return;
            entry.Vertices.Dispose();
            entry.Indices.Dispose();
            Entries.Remove(mesh);
        }

        /// <summary>Returns null if no loaded scene has a copy of <paramref name="mesh"/>.</summary>
        public static TriangleData FindCopy(Mesh mesh) => Entries.TryGetValue(mesh, out Entry entry)
            ? new TriangleData { vertices = entry.Vertices.ToArray(), indices = entry.Indices.ToArray(), ends = entry.SubMeshEnds }
            : null;

        private sealed class Entry
        {
            public NativeArray<Vector3> Vertices;
            public NativeArray<int> Indices;
            public int[] SubMeshEnds;
            public int ReferenceCount;
        }
    }
}
