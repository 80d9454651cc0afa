using System;

namespace Sonotrace
{
    public unsafe partial struct SonoWorld
    {
        /// <summary>Copies the triangles. The mesh is built in the background, and can be placed at once.</summary>
        /// <typeparam name="TVertex">Any struct that starts with three floats.</typeparam>
        /// <typeparam name="TIndex">An integer of 16 or 32 bits.</typeparam>
        /// <param name="vertices">They need not be welded.</param>
        /// <param name="indices">Three for each triangle.</param>
        /// <param name="materials">With none, the mesh is of the generic material.</param>
        /// <param name="triangleMaterials">For each triangle, an index into the materials. With none, all have the first.</param>
        /// <param name="flipWinding">A face's outside is where (b − a) × (c − a) points. This declares the opposite.</param>
        public readonly SonoMesh CreateMesh<TVertex, TIndex>(
            ReadOnlySpan<TVertex> vertices,
            ReadOnlySpan<TIndex> indices,
            ReadOnlySpan<SonoMaterial> materials = default,
            ReadOnlySpan<ushort> triangleMaterials = default,
            bool flipWinding = false)
            where TVertex : unmanaged
            where TIndex : unmanaged
        {
            Check.EmptyOrSameLength(indices.Length / 3, triangleMaterials.Length, nameof(triangleMaterials));
            SonoMeshDef def = SonoMeshDef.Default;
            (def.VertexCount, def.VertexStride) = ((uint)vertices.Length, (uint)sizeof(TVertex));
            (def.IndexCount, def.IndexSize) = ((uint)indices.Length, (uint)sizeof(TIndex));
            (def.MaterialCount, def.FlipWinding) = ((uint)materials.Length, flipWinding);
            fixed (TVertex* verticesAt = vertices.Pinnable())
            fixed (TIndex* indicesAt = indices.Pinnable())
            fixed (SonoMaterial* materialsAt = materials.Pinnable())
            fixed (ushort* triangleMaterialsAt = triangleMaterials.Pinnable())
            {
                (def.Vertices, def.Indices) = ((IntPtr)verticesAt, (IntPtr)indicesAt);
                def.Materials = materialsAt;
                def.TriangleMaterials = triangleMaterialsAt;
                return CreateMesh(def);
            }
        }

        /// <summary>Copies a grid of heights, whose size, spacing and scale the def gives.</summary>
        /// <param name="def">Its pointers and its count of materials are ignored.</param>
        /// <param name="heights">Columns × rows of them, row by row.</param>
        /// <param name="cells">For each cell, an index into the materials or <see cref="Sono.Hole"/>. May be empty.</param>
        /// <param name="materials">With none, the mesh is of the generic material.</param>
        public readonly SonoMesh CreateHeightfield(
            SonoHeightfieldDef def,
            ReadOnlySpan<float> heights,
            ReadOnlySpan<byte> cells = default,
            ReadOnlySpan<SonoMaterial> materials = default)
        {
            if ((ulong)def.Columns * def.Rows != (ulong)heights.Length)
                Check.Refuse($"heights has {heights.Length} entries, and must have {def.Columns} × {def.Rows}");
            Check.EmptyOrSameLength((int)((def.Columns - 1) * (def.Rows - 1)), cells.Length, nameof(cells));
            def.MaterialCount = (uint)materials.Length;
            SonoMesh mesh;
            fixed (float* heightsAt = heights.Pinnable())
            fixed (byte* cellsAt = cells.Pinnable())
            fixed (SonoMaterial* materialsAt = materials.Pinnable())
            {
                def.Heights = heightsAt;
                def.Cells = cellsAt;
                def.Materials = materialsAt;
                Check.Ok(Native.sono_heightfield_create(this, &def, &mesh));
            }
            return mesh;
        }
    }
}
