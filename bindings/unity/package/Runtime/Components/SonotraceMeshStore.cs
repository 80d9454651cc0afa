using System;
using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>
    /// The data that a build would otherwise lose: the triangles of unreadable meshes, and the meshes that static
    /// batching replaces. One is added to each scene as it is built, and never to the scene's file.
    /// </summary>
    [AddComponentMenu("")]
    internal sealed class SonotraceMeshStore : MonoBehaviour
    {
        private static readonly Dictionary<MeshFilter, Mesh> OriginalMeshes = new Dictionary<MeshFilter, Mesh>();

        public Mesh[] meshes = Array.Empty<Mesh>();
        /// <summary>Null once the copies have moved to <see cref="MeshCopyCache"/>.</summary>
        public TriangleData[] copies = Array.Empty<TriangleData>();
        public MeshFilter[] filters = Array.Empty<MeshFilter>();
        public Mesh[] filterMeshes = Array.Empty<Mesh>();

        public static Mesh GetOriginalMesh(MeshFilter filter) => OriginalMeshes.TryGetValue(filter, out Mesh mesh) ? mesh : filter.sharedMesh;

        // Not Awake, which is not called again after a script reload. Not undone in OnDisable, because a game that
        // deactivates a preloaded scene's roots deactivates this object too.
        private void OnEnable()
        {
            for (int i = 0; i < filters.Length; i++)
                if (filters[i] != null) OriginalMeshes[filters[i]] = filterMeshes[i];
            if (copies == null) return;
            for (int i = 0; i < copies.Length; i++)
                if (meshes[i] != null) MeshCopyCache.AddReference(meshes[i], copies[i]);
            copies = null;
        }

        private void OnDestroy()
        {
            // Reference comparisons, because a destroyed object is still a valid key.
            foreach (MeshFilter filter in filters)
                if (filter is { }) OriginalMeshes.Remove(filter);
            foreach (Mesh mesh in meshes)
                if (mesh is { }) MeshCopyCache.RemoveReference(mesh);
        }
    }
}
