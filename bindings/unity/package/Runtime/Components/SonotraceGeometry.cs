using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>
    /// Optional: overrides what blocks sound in this object and its descendants, and registers them when it is enabled.
    /// Each object uses the one on itself or on its nearest ancestor.
    /// </summary>
    [AddComponentMenu("Sonotrace/Sonotrace Geometry")]
    [DisallowMultipleComponent]
    [ManualUrl("what-blocks-sound")]
    public sealed class SonotraceGeometry : MonoBehaviour
    {
        public enum Source
        {
            /// <summary>The colliders that would be imported without this component.</summary>
            Automatic,
            /// <summary>Every collider, including triggers, characters, invisible colliders and all layers.</summary>
            AllColliders,
            /// <summary>The render meshes, at their finest level of detail, instead of colliders.</summary>
            RenderMeshes,
            Nothing,
        }

        internal static readonly HashSet<SonotraceGeometry> EnabledInstances = new HashSet<SonotraceGeometry>();

        public Source source;
        [Tooltip("Overrides the material that the world would select.")]
        public SonotraceMaterial material;
        [Tooltip("Thin surfaces: every face is a wall of the material's nominal thickness, whatever the shape's thickness.")]
        public bool sheets;
        [Tooltip("A sound or a listener inside one of these shapes is blocked by none of them.")]
        public bool oneBody;

        /// <summary>Call it after changing a field from code.</summary>
        public void Apply() => Simulation.Current?.Geometry.InvalidateSubtree(transform);

        internal static SonotraceGeometry FindOverride(Transform transform)
        {
            for (; transform != null; transform = transform.parent)
                if (transform.TryGetComponent(out SonotraceGeometry geometry) && geometry.enabled) return geometry;
            return null;
        }

        internal static bool UsesRenderMesh(Transform transform) => FindOverride(transform) is { source: Source.RenderMeshes };

        private void OnEnable()
        {
            EnabledInstances.Add(this);
            Apply();
        }

        private void OnDisable()
        {
            EnabledInstances.Remove(this);
            Apply();
        }

        private void OnValidate()
        {
            // It is also called for prefab assets, which are in no scene.
            if (isActiveAndEnabled) Apply();
        }
    }
}
