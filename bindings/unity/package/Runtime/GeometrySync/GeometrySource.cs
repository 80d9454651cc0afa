using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>A collider or a mesh filter, with the references that would each cost a native call per poll.</summary>
    internal readonly struct GeometrySource
    {
        public readonly Component Component;
        /// <summary>Null for a mesh filter.</summary>
        public readonly Collider Collider;
        public readonly GameObject GameObject;
        public readonly Transform Transform;

        public GeometrySource(Component component)
        {
            Component = component;
            Collider = component as Collider;
            GameObject = component.gameObject;
            Transform = component.transform;
        }

        public bool IsDestroyed => Component == null;
        public bool IsEnabled => GameObject.activeInHierarchy && (Collider is null || Collider.enabled);

        /// <summary>The colliders under <paramref name="root"/>, and the mesh filters that a Sonotrace Geometry selects.</summary>
        public static IEnumerable<Component> FindComponents(GameObject root)
        {
            foreach (Collider collider in root.GetComponentsInChildren<Collider>(true)) yield return collider;
            bool hasOverride = SonotraceGeometry.FindOverride(root.transform) != null || root.GetComponentInChildren<SonotraceGeometry>(true) != null;
            if (!hasOverride) yield break;
            foreach (MeshFilter filter in root.GetComponentsInChildren<MeshFilter>(true))
                if (SonotraceGeometry.UsesRenderMesh(filter.transform)) yield return filter;
        }

        /// <summary>World-space bounds. They are only a position for a disabled collider or a mesh with no renderer.</summary>
        public Bounds GetBounds()
        {
            if (Collider is { } && IsEnabled) return Collider.bounds;
            return Collider is null && Component.TryGetComponent(out Renderer renderer) ? renderer.bounds : new Bounds(Transform.position, Vector3.zero);
        }
    }
}
