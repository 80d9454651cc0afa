using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>Selects acoustic materials from components, the world's list and material names.</summary>
    internal sealed class MaterialSelector
    {
        private readonly Dictionary<Object, SonotraceMaterial> listedAssets = new Dictionary<Object, SonotraceMaterial>();
        private readonly Dictionary<Object, SonoNameMatch> nameMatchCache = new Dictionary<Object, SonoNameMatch>();
        private readonly List<Material> renderMaterials = new List<Material>();
        private GatherSettings settings;

        public void ApplySettings(GatherSettings newSettings)
        {
            settings = newSettings;
            listedAssets.Clear();
            foreach (SonotraceMaterial asset in settings.materials.Where(asset => asset != null))
            foreach (Object material in asset.physicsMaterials.Concat<Object>(asset.renderMaterials))
                if (material != null) listedAssets[material] = asset;
        }

        public void ClearCache() => nameMatchCache.Clear();

        /// <summary>
        /// Returns one selection, or one per submesh if they differ. Returns null if every material is excluded by name.
        /// </summary>
        public MaterialSelection[] Select(in GeometrySource source, in ColliderShape shape, SonotraceGeometry geometry)
        {
            if (geometry != null && geometry.material != null) return new[] { new MaterialSelection(MaterialRule.GeometryComponent, geometry.material) };
            Object physicsMaterial = source.Collider is null ? null : source.Collider.sharedMaterial;
            renderMaterials.Clear();
            if (source.Component.TryGetComponent(out Renderer renderer)) renderer.GetSharedMaterials(renderMaterials);
            if (renderMaterials.Count == 0) renderMaterials.Add(null);

            bool allowsExclusion = geometry == null || geometry.source != SonotraceGeometry.Source.AllColliders;
            var selections = new MaterialSelection[renderMaterials.Count];
            int firstIncludedIndex = -1;
            bool isUniform = true;
            for (int i = 0; i < selections.Length; i++)
            {
                selections[i] = FindListed(physicsMaterial) ?? FindListed(renderMaterials[i])
                    ?? MatchName(physicsMaterial, allowsExclusion) ?? MatchName(renderMaterials[i], allowsExclusion)
                    ?? GetFallback(source);
                if (firstIncludedIndex < 0 && !selections[i].IsExcluded) firstIncludedIndex = i;
                isUniform &= selections[i].IsEquivalentTo(selections[0]);
            }
            if (firstIncludedIndex < 0) return null;
            if (selections.Length == 1) return selections;
            bool isPerSubMesh = !isUniform && shape.Asset is Mesh mesh && mesh.subMeshCount == selections.Length;
            return isPerSubMesh ? selections : new[] { selections[firstIncludedIndex] };
        }

        private MaterialSelection? FindListed(Object material) =>
            material != null && listedAssets.TryGetValue(material, out SonotraceMaterial asset)
                ? new MaterialSelection(MaterialRule.WorldList, asset)
                : (MaterialSelection?)null;

        private MaterialSelection? MatchName(Object material, bool allowsExclusion)
        {
            if (material == null || !settings.matchNames) return null;
            if (!nameMatchCache.TryGetValue(material, out SonoNameMatch match)) nameMatchCache[material] = match = Sono.MatchMaterialName(material.name);
            if (match.Kind == SonoNameMatchKind.Preset) return new MaterialSelection(MaterialRule.Name, preset: match.Preset);
            if (match.Kind == SonoNameMatchKind.Excluded && allowsExclusion) return new MaterialSelection(MaterialRule.ExcludedByName);
            return null;
        }

        private MaterialSelection GetFallback(in GeometrySource source) => source.Collider is TerrainCollider
            ? new MaterialSelection(MaterialRule.Terrain, preset: SonoPreset.Soil)
            : new MaterialSelection(MaterialRule.Default, settings.defaultMaterial);
    }
}
