using System;
using System.Collections.Generic;
using System.Linq;
using Unity.Collections;
using UnityEngine.Rendering;

namespace UnityEngine
{
    public class Mesh : Object
    {
        const int Stride = 24, Offset = 4;

        internal readonly List<Vector3> vertices = new List<Vector3>();
        /// <summary>Each submesh's indices, which start from the base vertex.</summary>
        internal int[][] subMeshes = { };
        internal int baseVertex, readCount;
        internal MeshTopology topology;
        internal VertexAttributeFormat format;
        public bool isReadable { get; internal set; } = true;
        public IndexFormat indexFormat;
        public Bounds bounds;

        public int vertexCount => vertices.Count;
        public int subMeshCount => subMeshes.Length;
        public void Clear() => vertices.Clear();
        public void SetColors(List<Color> colours) => CheckSize(colours.Count == vertexCount);
        public void SetTriangles(List<int> indices, int subMesh)
        {
            foreach (int index in indices) CheckSize(index < vertexCount);
        }

        public void SetVertices(List<Vector3> positions)
        {
            vertices.Clear();
            Vector3 low = Vector3.one * 1e9f, high = low * -1;
            foreach (Vector3 position in positions)
            {
                vertices.Add(position);
                (low, high) = (Vector3.Min(low, position), Vector3.Max(high, position));
            }
            Transform.SetPose(ref bounds, new Bounds((low + high) / 2, high - low));
        }

        public SubMeshDescriptor GetSubMesh(int index) => new SubMeshDescriptor
        {
            topology = topology,
            indexStart = subMeshes.Take(index).Sum(subMeshIndices => subMeshIndices.Length),
            indexCount = subMeshes[index].Length,
            baseVertex = baseVertex,
        };

        public static MeshDataArray AcquireReadOnlyMeshData(Mesh mesh) =>
            mesh.isReadable ? new MeshDataArray { mesh = mesh } : throw new InvalidOperationException("isReadable is false");

        public VertexAttributeFormat GetVertexAttributeFormat(VertexAttribute attribute) => format;
        public int GetVertexAttributeStream(VertexAttribute attribute) => 0;
        public int GetVertexAttributeOffset(VertexAttribute attribute) => Offset;
        public int GetVertexBufferStride(int stream) => Stride;

        public GraphicsBuffer GetVertexBuffer(int stream)
        {
            static ushort Half(int bits) => (ushort)(bits << 1 == 0 ? 0 : bits >> 16 & 0x8000 | ((bits & 0x7fffffff) >> 13) - (112 << 10));
            byte[] Bytes(float x) => format == VertexAttributeFormat.Float32 ? BitConverter.GetBytes(x) : BitConverter.GetBytes(Half(BitConverter.SingleToInt32Bits(x)));
            return new GraphicsBuffer(Stride, vertices.SelectMany(v =>
                new byte[Offset].Concat(new[] { v.x, v.y, v.z }.SelectMany(Bytes)).Concat(new byte[Stride]).Take(Stride)));
        }

        public GraphicsBuffer GetIndexBuffer()
        {
            int size = indexFormat == IndexFormat.UInt32 ? 4 : 2;
            return new GraphicsBuffer(size, subMeshes.SelectMany(subMeshIndices => subMeshIndices).SelectMany(index => BitConverter.GetBytes(index).Take(size)));
        }

        static void CheckSize(bool fits)
        {
            if (!fits) throw new ArgumentException("the array does not fit the vertices");
        }

        public struct MeshDataArray : IDisposable
        {
            internal Mesh mesh;
            public MeshData this[int index] => new MeshData { mesh = mesh };
            public void Dispose() => mesh.readCount++;
        }

        public struct MeshData
        {
            internal Mesh mesh;
            public void GetVertices(NativeArray<Vector3> destination) => mesh.vertices.CopyTo(destination.items);
            public void GetIndices(NativeArray<int> destination, int subMesh)
            {
                for (int i = 0; i < destination.Length; i++) destination.items[i] = mesh.subMeshes[subMesh][i] + mesh.baseVertex;
            }
        }
    }

    public sealed class GraphicsBuffer : IDisposable
    {
        readonly byte[] bytes;
        internal GraphicsBuffer(int stride, IEnumerable<byte> bytes) => (this.stride, this.bytes) = (stride, bytes.ToArray());
        public int stride { get; }
        public int count => bytes.Length / stride;
        public void GetData(Array destination) => bytes.CopyTo(destination, 0);
        public void Dispose() { }
    }

    public class Renderer : Component
    {
        bool isEnabled = true;
        public bool enabled { get => CallEngine(isEnabled); set => isEnabled = value; }
        public Material[] sharedMaterials = { };
        public Bounds bounds =>
            (TryGetComponent(out MeshFilter filter) ? filter.sharedMesh.bounds : new Bounds(Vector3.zero, Vector3.one)).Transformed(owner.ownTransform.WorldMatrix);

        public void GetSharedMaterials(List<Material> materials)
        {
            materials.Clear();
            foreach (Material material in CallEngine(sharedMaterials)) materials.Add(material);
        }
    }

    public class MeshRenderer : Renderer { }
    public class SkinnedMeshRenderer : Renderer { public Transform rootBone; }
    public class MeshFilter : Component { public Mesh sharedMesh; }
    public class Animator : Component { }
    public class NavMeshAgent : Component { }
    public class Camera : Component { public static Camera main => Player.ActiveScene.GetRootGameObjects().Select(root => root.GetComponent<Camera>()).First(camera => camera != null); }
    public class Material : Object { public Material(Shader shader) { } }
    /// <summary>A build includes a shader only if an asset refers to it, or the project lists it. This project lists none.</summary>
    public class Shader : Object { public static Shader Find(string name) => null; }
    public struct LOD { public Renderer[] renderers; }
    public enum MeshTopology { Triangles, Quads, Lines }

    public class LODGroup : Component
    {
        internal LOD[] levels;
        public LOD[] GetLODs() => levels;
    }

    public static class SystemInfo { public static GraphicsDeviceType graphicsDeviceType { get; internal set; } }

    public static class Resources
    {
        public static Material Load<T>(string path) where T : Material =>
            System.IO.File.Exists($"{Player.PackagePath}/Runtime/Resources/{path}.mat") ? new Material(new Shader()) : null;
    }

    public static class Graphics
    {
        public static void DrawMesh(Mesh mesh, Matrix4x4 matrix, Material material, int layer) => Player.DrawnMesh = material.CallEngine(mesh.CallEngine(mesh));
    }
}

namespace UnityEngine.Rendering
{
    public enum GraphicsDeviceType { Null, Vulkan }
    public enum IndexFormat { UInt16, UInt32 }
    public enum VertexAttribute { Position }
    public enum VertexAttributeFormat { Float32, Float16, UNorm8 }

    public struct SubMeshDescriptor
    {
        public MeshTopology topology;
        public int indexStart, indexCount, baseVertex;
    }
}

namespace Unity.Collections
{
    public enum Allocator { Persistent }

    public struct NativeArray<T> : IDisposable
    {
        /// <summary>Unity reports a leak for each one that is not disposed of.</summary>
        internal static int liveCount;
        internal T[] items;

        public NativeArray(int length, Allocator allocator) : this(new T[length], allocator) { }

        public NativeArray(T[] array, Allocator allocator)
        {
            items = (T[])array.Clone();
            liveCount++;
        }

        public int Length => items.Length;
        public T[] ToArray() => (T[])items.Clone();

        public void Dispose()
        {
            Array.Clear(items, 0, items.Length);
            liveCount--;
        }
    }
}
