namespace Sonotrace.Unity
{
    /// <summary>The rule that selected a material.</summary>
    internal enum MaterialRule { Default, GeometryComponent, WorldList, Name, Terrain, ExcludedByName }

    /// <summary>The acoustic material of a shape or of one submesh: an asset or, if that is null, a preset.</summary>
    internal readonly struct MaterialSelection
    {
        public readonly MaterialRule Rule;
        public readonly SonotraceMaterial Asset;
        public readonly SonoPreset Preset;

        public MaterialSelection(MaterialRule rule, SonotraceMaterial asset = null, SonoPreset preset = SonoPreset.Generic)
        {
            Rule = rule;
            Asset = asset;
            Preset = preset;
        }

        public bool IsExcluded => Rule == MaterialRule.ExcludedByName;

        public static bool AreEquivalent(MaterialSelection[] first, MaterialSelection[] second)
        {
            if (first == null || second == null || first.Length != second.Length) return first == second;
            for (int i = 0; i < first.Length; i++)
                if (!first[i].IsEquivalentTo(second[i])) return false;
            return true;
        }

        public bool IsEquivalentTo(in MaterialSelection other) => Asset == other.Asset && Preset == other.Preset && IsExcluded == other.IsExcluded;
    }
}
