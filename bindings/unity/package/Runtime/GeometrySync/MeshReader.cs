using System;
using System.Collections.Generic;
using Unity.Collections;
using UnityEngine;
using UnityEngine.Rendering;

namespace Sonotrace.Unity
{
    /// <summary>Reads a mesh's triangles from the CPU, from a build-time copy or from the GPU.</summary>
    internal static class MeshReader
    {
        /// <summary>Returns null if none of the three is available.</summary>
        public static TriangleData ReadTriangles(Mesh mesh)
        {
#if UNITY_EDITOR
            return ReadMeshData(mesh, UnityEditor.MeshUtility.AcquireReadOnlyMeshData(mesh));
#else
            return mesh.isReadable
                ? ReadMeshData(mesh, Mesh.AcquireReadOnlyMeshData(mesh))
                : MeshCopyCache.FindCopy(mesh) ?? ReadFromGpu(mesh);
#endif
        }

        private static TriangleData ReadMeshData(Mesh mesh, Mesh.MeshDataArray dataArray)
        {
            using Mesh.MeshDataArray ownedArray = dataArray;
            Mesh.MeshData data = ownedArray[0];
            using var positions = new NativeArray<Vector3>(mesh.vertexCount, Allocator.Persistent);
            if (positions.Length > 0) data.GetVertices(positions);
            return Triangulate(mesh, positions.ToArray(), (subMesh, subMeshIndex) =>
            {
                using var indices = new NativeArray<int>(subMesh.indexCount, Allocator.Persistent);
                data.GetIndices(indices, subMeshIndex);
                return indices.ToArray();
            });
        }

        /// <summary>For a prefab that no built scene refers to. It blocks on a GPU readback, once per mesh.</summary>
        private static TriangleData ReadFromGpu(Mesh mesh)
        {
            const VertexAttribute position = VertexAttribute.Position;
            VertexAttributeFormat format = mesh.GetVertexAttributeFormat(position);
            if (SystemInfo.graphicsDeviceType == GraphicsDeviceType.Null || format > VertexAttributeFormat.Float16) return null;
            int stream = mesh.GetVertexAttributeStream(position);
            int stride = mesh.GetVertexBufferStride(stream), offset = mesh.GetVertexAttributeOffset(position);
            byte[] vertexBytes = ReadBuffer(mesh.GetVertexBuffer(stream)), indexBytes = ReadBuffer(mesh.GetIndexBuffer());
            if (vertexBytes == null || indexBytes == null) return null;

            float ReadCoordinate(int vertex, int axis) => format == VertexAttributeFormat.Float32
                ? BitConverter.ToSingle(vertexBytes, vertex * stride + offset + 4 * axis)
                : Mathf.HalfToFloat(BitConverter.ToUInt16(vertexBytes, vertex * stride + offset + 2 * axis));

            var positions = new Vector3[mesh.vertexCount];
            for (int i = 0; i < positions.Length; i++) positions[i] = new Vector3(ReadCoordinate(i, 0), ReadCoordinate(i, 1), ReadCoordinate(i, 2));
            bool has32BitIndices = mesh.indexFormat == IndexFormat.UInt32;
            return Triangulate(mesh, positions, (subMesh, _) =>
            {
                var indices = new int[subMesh.indexCount];
                for (int i = 0, sourceIndex = subMesh.indexStart; i < indices.Length; i++, sourceIndex++)
                    indices[i] = subMesh.baseVertex + (has32BitIndices ? BitConverter.ToInt32(indexBytes, 4 * sourceIndex) : BitConverter.ToUInt16(indexBytes, 2 * sourceIndex));
                return indices;
            });
        }

        private static byte[] ReadBuffer(GraphicsBuffer buffer)
        {
            if (buffer == null) return null;
            using GraphicsBuffer ownedBuffer = buffer;
            var bytes = new byte[ownedBuffer.count * ownedBuffer.stride];
            ownedBuffer.GetData(bytes);
            return bytes;
        }

        private static TriangleData Triangulate(Mesh mesh, Vector3[] positions, Func<SubMeshDescriptor, int, int[]> getIndices)
        {
            var triangleIndices = new List<int>();
            var ends = new int[mesh.subMeshCount];
            for (int subMeshIndex = 0; subMeshIndex < ends.Length; subMeshIndex++)
            {
                SubMeshDescriptor subMesh = mesh.GetSubMesh(subMeshIndex);
                if (subMesh.topology == MeshTopology.Triangles) triangleIndices.AddRange(getIndices(subMesh, subMeshIndex));
                else if (subMesh.topology == MeshTopology.Quads)
                {
                    int[] quad = getIndices(subMesh, subMeshIndex);
                    for (int i = 0; i + 3 < quad.Length; i += 4) triangleIndices.AddRange(new[] { quad[i], quad[i + 1], quad[i + 2], quad[i], quad[i + 2], quad[i + 3] });
                }
                ends[subMeshIndex] = triangleIndices.Count;
            }
            return new TriangleData { vertices = positions, indices = triangleIndices.ToArray(), ends = ends };
        }
    }
}
