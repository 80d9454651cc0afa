using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Sonotrace.Unity
{
    /// <summary>One reference-counted native mesh for each mesh or terrain in use.</summary>
    internal sealed class MeshCache
    {
        private readonly SonoWorld world;
        private readonly MaterialCache materialCache;
        private readonly Dictionary<(Object, int, string), Entry> entries = new Dictionary<(Object, int, string), Entry>();

        public MeshCache(SonoWorld world, MaterialCache materialCache)
        {
            this.world = world;
            this.materialCache = materialCache;
        }

        /// <summary>
        /// With several <paramref name="materials"/>, each submesh has its own. If the asset cannot be imported, the
        /// entry's mesh is null and the cause is logged once.
        /// </summary>
        public Entry Acquire(in ColliderShape shape, MaterialSelection[] materials)
        {
            string materialKey = materials.Length == 1
                ? ""
                : string.Join(" ", materials.Select(material => material.IsExcluded ? "-" : materialCache.GetOrCreate(material).Id.ToString()));
            var key = (shape.Asset, shape.Revision, materialKey);
            if (!entries.TryGetValue(key, out Entry entry)) entries[key] = entry = new Entry { Key = key, Mesh = ImportAsset(shape.Asset, materials) };
            entry.ReferenceCount++;
            return entry;
        }

        public void Release(Entry entry)
        {
            if (entry == null || --entry.ReferenceCount > 0) return;
            entry.Mesh.Dispose();
            Invalidate(entry);
        }

        /// <summary>Existing references stay valid, and the next <see cref="Acquire"/> reads the asset again.</summary>
        public void Invalidate(Entry entry)
        {
            if (entry != null && entries.TryGetValue(entry.Key, out Entry cached) && cached == entry) entries.Remove(entry.Key);
        }

        private SonoMesh ImportAsset(Object asset, MaterialSelection[] materials)
        {
            try
            {
                return asset is TerrainData terrain ? ImportTerrain(terrain) : ImportMesh((Mesh)asset, materials);
            }
            catch (SonoException error)
            {
                Log.Error($"this does not block sound: {error.Message}", asset);
                return default;
            }
        }

        private SonoMesh ImportMesh(Mesh mesh, MaterialSelection[] materials)
        {
            TriangleData triangles = MeshReader.ReadTriangles(mesh);
            if (triangles == null)
            {
                Log.Warning("this mesh cannot be read, so it does not block sound. Enable Read/Write in its import settings.", mesh);
                return default;
            }
            if (materials.Length == 1) return world.CreateMesh<Vector3, int>(triangles.vertices, triangles.indices);

            var indices = new List<int>(triangles.indices.Length);
            var materialIndices = new List<ushort>(triangles.indices.Length / 3);
            for (int index = 0, subMesh = 0; index < triangles.indices.Length; index++)
            {
                while (index >= triangles.ends[subMesh]) subMesh++;
                int materialIndex = Math.Min(subMesh, materials.Length - 1);
                if (materials[materialIndex].IsExcluded) continue;
                indices.Add(triangles.indices[index]);
                if (index % 3 == 0) materialIndices.Add((ushort)materialIndex);
            }
            SonoMaterial[] nativeMaterials = materials.Select(material => materialCache.GetOrCreate(material)).ToArray();
            return world.CreateMesh<Vector3, int>(triangles.vertices, indices.ToArray(), nativeMaterials, materialIndices.ToArray());
        }

        private SonoMesh ImportTerrain(TerrainData terrain)
        {
            int resolution = terrain.heightmapResolution, cellCount = (resolution - 1) * (resolution - 1);
            float[,] heights = terrain.GetHeights(0, 0, resolution, resolution);
            bool[,] solidGrid = terrain.GetHoles(0, 0, resolution - 1, resolution - 1);
            Span<bool> isSolid = MemoryMarshal.CreateSpan(ref solidGrid[0, 0], cellCount);
            byte[] cells = null;
            for (int cell = 0; cell < cellCount; cell++)
                if (!isSolid[cell]) (cells ??= new byte[cellCount])[cell] = Sono.Hole;
            SonoHeightfieldDef def = SonoHeightfieldDef.Default;
            Vector3 scale = terrain.heightmapScale;
            def.Columns = def.Rows = (uint)resolution;
            def.ColumnSpacing = scale.x;
            def.HeightScale = scale.y;
            def.RowSpacing = scale.z;
            return world.CreateHeightfield(def, MemoryMarshal.CreateSpan(ref heights[0, 0], resolution * resolution), cells);
        }

        internal sealed class Entry
        {
            public (Object, int, string) Key;
            public SonoMesh Mesh;
            public int ReferenceCount;
        }
    }
}
