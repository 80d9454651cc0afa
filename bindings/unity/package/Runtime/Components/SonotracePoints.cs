using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Sonotrace.Unity
{
    /// <summary>
    /// Draws the points at which sound reflects, for players who cannot hear it. Beside a <see cref="SonotraceEmitter"/> it draws that
    /// emitter, and anywhere else every sound. A sound that no listener could hear draws nothing.
    /// </summary>
    [AddComponentMenu("Sonotrace/Sonotrace Points")]
    [ManualUrl("components")]
    public sealed class SonotracePoints : MonoBehaviour
    {
        private const float SurfaceOffsetMetres = 0.01f;

        [Range(1, 1024)] public int rays = 128;
        [Range(1, 8)] public int bounces = 2;
        [Tooltip("The minimum time between two sets of points.")]
        [Min(0)] public int refreshMs = 100;
        [Tooltip("A point's width, in metres.")]
        [Min(0)] public float size = 0.08f;
        [Tooltip("It fades with the energy that arrives at each point.")]
        public Color colour = new Color(0.34f, 0.71f, 0.91f);
        [Tooltip("Any material that shows vertex colours. With none, Sprites/Default.")]
        public Material material;

        private readonly List<SonoEmitter> emitters = new List<SonoEmitter>();
        private readonly List<Vector3> vertices = new List<Vector3>();
        private readonly List<Color> colours = new List<Color>();
        private readonly List<int> indices = new List<int>();
        private SonoVector3F[] points = Array.Empty<SonoVector3F>(), normals;
        private float[] energy;
        private Mesh mesh;
        private Material defaultMaterial;
        private ulong drawnVersionHash;

        /// <summary>The number of points that are drawn.</summary>
        public int Count => vertices.Count / 4;

        private void OnEnable() => mesh = new Mesh { name = "Sonotrace points", indexFormat = IndexFormat.UInt32 };

        private void OnDisable()
        {
            CollectEmitters();
            foreach (SonoEmitter emitter in emitters) SetRays(emitter, 0, 0);
            vertices.Clear();
            drawnVersionHash = 0;
            Destroy(mesh);
        }

        private void LateUpdate()
        {
            CollectEmitters();
            ulong versionHash = 0;
            foreach (SonoEmitter emitter in emitters)
            {
                SetRays(emitter, (uint)Mathf.Clamp(rays, 1, 1024), (uint)Mathf.Clamp(bounces, 1, 8));
                versionHash = unchecked(versionHash * 1_000_003 + emitter.Id + emitter.GetVisualisation().Sequence);
            }
            if (versionHash != drawnVersionHash) RebuildMesh();
            drawnVersionHash = versionHash;
            if (Count == 0) return;
            // A material in Resources keeps its shader in every build. Shader.Find depends on the project's settings.
            if (material == null && defaultMaterial == null) defaultMaterial = Resources.Load<Material>("SonotracePoints");
            Graphics.DrawMesh(mesh, Matrix4x4.identity, material != null ? material : defaultMaterial, gameObject.layer);
        }

        private void CollectEmitters()
        {
            emitters.Clear();
            if (Simulation.Current == null) return;
            if (TryGetComponent(out SonotraceEmitter ownEmitter))
            {
                if (!ownEmitter.Handle.IsNull) emitters.Add(ownEmitter.Handle);
                return;
            }
            IReadOnlyList<SonoEmitter> allEmitters = Simulation.Current.Emitters;
            for (int i = 0; i < allEmitters.Count; i++) emitters.Add(allEmitters[i]);
        }

        private void SetRays(SonoEmitter emitter, uint rayCount, uint bounceCount)
        {
            SonoRays raySettings = emitter.GetRays();
            var requested = (rayCount, bounceCount, (uint)Math.Max(refreshMs, 0));
            if ((raySettings.VisualisationRayCount, raySettings.VisualisationBounceCount, raySettings.VisualisationRefreshMs) == requested) return;
            (raySettings.VisualisationRayCount, raySettings.VisualisationBounceCount, raySettings.VisualisationRefreshMs) = requested;
            emitter.SetRays(raySettings);
        }

        private void RebuildMesh()
        {
            vertices.Clear();
            colours.Clear();
            indices.Clear();
            foreach (SonoEmitter emitter in emitters)
            {
                int pointCount = (int)emitter.GetVisualisation().Count;
                if (pointCount == 0) continue;
                if (points.Length < pointCount) ResizeBuffers(2 * pointCount);
                int count = emitter.CopyVisualisation(new SonoPointSpans(points, normals, energy));
                for (int i = 0; i < count; i++) AddQuad(points[i].ToUnity(), normals[i].ToUnity(), energy[i]);
            }
            mesh.Clear();
            mesh.SetVertices(vertices);
            mesh.SetColors(colours);
            mesh.SetTriangles(indices, 0);
        }

        private void ResizeBuffers(int capacity)
        {
            points = new SonoVector3F[capacity];
            normals = new SonoVector3F[capacity];
            energy = new float[capacity];
        }

        /// <summary>The quad lies in the surface's plane, so it needs no camera and shows the surface's shape.</summary>
        private void AddQuad(Vector3 point, Vector3 normal, float incidentEnergy)
        {
            Vector3 tangent = Vector3.Cross(normal, Mathf.Abs(normal.y) < 0.9f ? Vector3.up : Vector3.right).normalized * (size / 2);
            Vector3 bitangent = Vector3.Cross(normal, tangent), centre = point + normal * SurfaceOffsetMetres;
            int firstVertex = vertices.Count;
            for (int corner = 0; corner < 4; corner++)
            {
                vertices.Add(centre + tangent * (corner == 0 || corner == 3 ? -1 : 1) + bitangent * (corner < 2 ? -1 : 1));
                colours.Add(new Color(colour.r, colour.g, colour.b, colour.a * Mathf.Sqrt(incidentEnergy)));
            }
            for (int triangle = 0; triangle < 2; triangle++)
            {
                indices.Add(firstVertex);
                indices.Add(firstVertex + triangle + 1);
                indices.Add(firstVertex + triangle + 2);
            }
        }
    }
}
