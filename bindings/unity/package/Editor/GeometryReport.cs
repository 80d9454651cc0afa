using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Sonotrace.Unity.Editor
{
    /// <summary>A snapshot of each collider and selected render mesh: its material, or why it is excluded.</summary>
    internal static class GeometryReport
    {
        /// <summary>In play mode it reports the simulation's state. In edit mode it applies the same rules to the open scenes.</summary>
        public static List<Row> Create()
        {
            List<GameObject> roots = EditorScenes.GetRoots();
            IEnumerable<GeometrySource> sources = roots.SelectMany(GeometrySource.FindComponents).Select(component => new GeometrySource(component));
            if (Simulation.Current != null) return sources.Select(ReadTrackedState).ToList();

            var classifier = new GeometryClassifier();
            classifier.ApplySettings(EditorScenes.FindWorld()?.gather ?? new GatherSettings());
            foreach (MeshRenderer renderer in roots.SelectMany(root => root.GetComponentsInChildren<MeshRenderer>(false))) classifier.Renderers.Update(renderer);
            return sources.Select(source => Classify(classifier, source)).ToList();
        }

        private static Row ReadTrackedState(GeometrySource source)
        {
            TrackedCollider tracked = Simulation.Current.Geometry.FindTracked(source.Component);
            return new Row(source, tracked?.Exclusion ?? ExclusionReason.Pending, tracked?.Materials);
        }

        private static Row Classify(GeometryClassifier classifier, GeometrySource source)
        {
            MaterialSelection[] materials = null;
            ExclusionReason reason = classifier.ApplyFilters(source, out ColliderShape shape);
            if (reason == ExclusionReason.None) reason = classifier.Classify(source, shape, SonotraceGeometry.FindOverride(source.Transform), out materials);
            return new Row(source, reason, materials);
        }

        private static string DescribeMaterial(MaterialSelection material)
        {
            string name = material.Asset != null ? material.Asset.name : material.Preset.ToString();
            return material.Rule switch
            {
                MaterialRule.GeometryComponent => $"{name} (Sonotrace Geometry)",
                MaterialRule.WorldList => $"{name} (world's material list)",
                MaterialRule.Name => $"{name} (material name)",
                MaterialRule.Terrain => $"{name} (terrain)",
                MaterialRule.ExcludedByName => "excluded submesh (decal or sky)",
                _ => $"{name} (default)",
            };
        }

        private static string DescribeExclusion(ExclusionReason reason) => reason switch
        {
            ExclusionReason.Pending => "Not imported yet",
            ExclusionReason.Disabled => "Disabled or inactive",
            ExclusionReason.Layer => "Its layer is not in the world's Layers",
            ExclusionReason.Trigger => "Trigger",
            ExclusionReason.NoShape => "No mesh, or an unsupported collider type",
            ExclusionReason.GeometryComponent => "The Source of a Sonotrace Geometry omits it",
            ExclusionReason.LevelOfDetail => "Not LOD 0",
            ExclusionReason.Character => "Character (Skip Characters)",
            ExclusionReason.Ragdoll => "Ragdoll (Skip Characters)",
            ExclusionReason.SkinnedMesh => "Bone of a skinned mesh (Include Skinned Mesh Colliders)",
            ExclusionReason.Invisible => "Nothing is rendered at its centre (Skip Invisible)",
            ExclusionReason.MaterialName => "Its material's name denotes a decal or a sky (Match Names)",
            ExclusionReason.ImportFailed => "Import failed: see the Console",
            _ => throw new ArgumentOutOfRangeException(nameof(reason), reason, null),
        };

        internal sealed class Row
        {
            public readonly Component Component;
            public readonly string Name;
            public readonly bool IsIncluded;
            /// <summary>The materials if it is included, and otherwise the reason.</summary>
            public readonly string Description;
            public readonly Bounds Bounds;

            public Row(GeometrySource source, ExclusionReason reason, MaterialSelection[] materials)
            {
                Component = source.Component;
                Name = $"{Component.name} ({Component.GetType().Name})";
                IsIncluded = reason == ExclusionReason.None;
                Description = IsIncluded ? string.Join(", ", materials.Select(DescribeMaterial)) : DescribeExclusion(reason);
                Bounds = source.GetBounds();
            }
        }
    }
}
