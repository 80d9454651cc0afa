using System;
using System.Collections.Generic;
using UnityEngine;
using SourceMode = Sonotrace.Unity.SonotraceGeometry.Source;

namespace Sonotrace.Unity
{
    /// <summary>Decides which sources block sound, and with which materials. It needs no world, so it runs in edit mode too.</summary>
    internal sealed class GeometryClassifier
    {
        /// <summary>Siblings are searched directly only in a hierarchy of a prefab's size.</summary>
        private const int MaxSiblingCount = 32, MaxHierarchyCount = 128;

        private readonly CharacterDetector characters = new CharacterDetector();
        private readonly MaterialSelector materialSelector = new MaterialSelector();
        private readonly List<MeshRenderer> rendererBuffer = new List<MeshRenderer>();

        public GatherSettings Settings { get; private set; }
        public int SettingsVersion { get; private set; }
        public RendererBoundsIndex Renderers { get; } = new RendererBoundsIndex();

        public void ApplySettings(GatherSettings settings)
        {
            Settings = settings;
            SettingsVersion++;
            materialSelector.ApplySettings(settings);
        }

        /// <summary>Call it once a frame: the caches do not detect changes.</summary>
        public void ClearCaches()
        {
            characters.ClearCache();
            materialSelector.ClearCache();
        }

        /// <summary>The inexpensive rules, which every poll evaluates.</summary>
        public ExclusionReason ApplyFilters(in GeometrySource source, out ColliderShape shape)
        {
            shape = default;
            if (!source.IsEnabled) return ExclusionReason.Disabled;
            ExclusionReason reason =
                (Settings.layers.value & 1 << source.GameObject.layer) == 0 ? ExclusionReason.Layer
                : source.Collider is { isTrigger: true } ? ExclusionReason.Trigger
                : ExclusionReason.None;
            if (reason != ExclusionReason.None && GetSourceMode(SonotraceGeometry.FindOverride(source.Transform)) == SourceMode.Automatic) return reason;
            shape = ColliderShape.FromComponent(source.Component, source.Transform);
            return shape.IsEmpty ? ExclusionReason.NoShape : ExclusionReason.None;
        }

        /// <summary>The expensive rules, whose result the caller caches. <paramref name="materials"/> is null if excluded.</summary>
        public ExclusionReason Classify(in GeometrySource source, in ColliderShape shape, SonotraceGeometry geometry, out MaterialSelection[] materials)
        {
            materials = null;
            ExclusionReason reason = ApplyRules(source, shape, GetSourceMode(geometry));
            if (reason != ExclusionReason.None) return reason;
            materials = materialSelector.Select(source, shape, geometry);
            return materials == null ? ExclusionReason.MaterialName : ExclusionReason.None;
        }

        public bool HasIndexedRendererAt(Collider collider, Vector3 point) =>
            Renderers.HasRendererAt(point, includeDynamicBodies: collider.attachedRigidbody != null);

        private static SourceMode GetSourceMode(SonotraceGeometry geometry) => geometry != null ? geometry.source : SourceMode.Automatic;

        private static bool IsFinestLod(Component filter)
        {
            if (!filter.TryGetComponent(out Renderer renderer)) return true;
            LODGroup group = filter.GetComponentInParent<LODGroup>(true);
            if (group == null) return true;
            LOD[] lods = group.GetLODs();
            for (int i = 0; i < lods.Length; i++)
                if (Array.IndexOf(lods[i].renderers, renderer) >= 0) return i == 0;
            return true;
        }

        private ExclusionReason ApplyRules(in GeometrySource source, in ColliderShape shape, SourceMode mode)
        {
            if (source.Collider is null)
            {
                if (mode != SourceMode.RenderMeshes) return ExclusionReason.GeometryComponent;
                return IsFinestLod(source.Component) ? ExclusionReason.None : ExclusionReason.LevelOfDetail;
            }
            if (mode != SourceMode.Automatic) return mode == SourceMode.AllColliders ? ExclusionReason.None : ExclusionReason.GeometryComponent;
            ExclusionReason reason = Settings.skipCharacters ? characters.Classify(source.Collider, source.Transform) : ExclusionReason.None;
            // The skinned mesh is the visual mesh of its bones' colliders.
            if (reason == ExclusionReason.SkinnedMesh && Settings.includeSkinnedMeshColliders) return ExclusionReason.None;
            if (reason != ExclusionReason.None) return reason;
            return Settings.skipInvisible && IsInvisible(source, shape) ? ExclusionReason.Invisible : ExclusionReason.None;
        }

        /// <summary>Distinguishes a blocking volume from a wall whose renderer is on another object: a wall's centre is rendered.</summary>
        private bool IsInvisible(in GeometrySource source, in ColliderShape shape)
        {
            bool hasRenderer = source.Component.TryGetComponent(out Renderer ownRenderer);
            if (hasRenderer && ownRenderer.enabled) return false;
            // A concave mesh is level geometry, unless its disabled renderer marks it as an editor-only volume.
            if (source.Collider is TerrainCollider || (source.Collider is MeshCollider { convex: false } && !hasRenderer)) return false;
            Vector3 centre = shape.GetCentre();
            if (HasIndexedRendererAt(source.Collider, centre)) return false;

            // The index may not contain a new or moving object yet.
            Transform parent = source.Transform.parent;
            for (Transform ancestor = parent; ancestor != null; ancestor = ancestor.parent)
                if (ancestor.TryGetComponent(out Renderer renderer) && RendererBoundsIndex.IsRenderedAt(renderer, centre, float.MaxValue)) return false;
            bool searchesSiblings = parent != null && parent.childCount <= MaxSiblingCount && parent.hierarchyCount <= MaxHierarchyCount;
            (searchesSiblings ? parent : source.Transform).GetComponentsInChildren(false, rendererBuffer);
            foreach (MeshRenderer renderer in rendererBuffer)
                if (RendererBoundsIndex.IsRenderedAt(renderer, centre)) return false;
            return true;
        }
    }
}
