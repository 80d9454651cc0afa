using System.Collections.Generic;

namespace Sonotrace.Unity
{
    /// <summary>One native material for each material asset or preset in use.</summary>
    internal sealed class MaterialCache
    {
        private readonly SonoWorld world;
        private readonly Dictionary<SonotraceMaterial, SonoMaterial> assetMaterials = new Dictionary<SonotraceMaterial, SonoMaterial>();
        private readonly SonoMaterial[] presetMaterials = new SonoMaterial[Sono.PresetCount];

        public MaterialCache(SonoWorld world) => this.world = world;

        public SonoMaterial GetOrCreate(in MaterialSelection selection)
        {
            if (selection.Asset != null) return GetOrCreate(selection.Asset);
            // The null handle is the generic material.
            if (selection.Preset == SonoPreset.Generic) return default;
            ref SonoMaterial material = ref presetMaterials[(int)selection.Preset];
            if (material.IsNull) material = world.CreateMaterial(SonoMaterialDef.For(selection.Preset));
            return material;
        }

        public void UpdateAsset(SonotraceMaterial asset)
        {
            try
            {
                if (assetMaterials.TryGetValue(asset, out SonoMaterial material)) material.SetDef(asset.ToDef());
            }
            catch (SonoException error)
            {
                Log.Error(error.Message, asset);
            }
        }

        /// <summary>An asset with invalid values is generic until they are corrected.</summary>
        private SonoMaterial GetOrCreate(SonotraceMaterial asset)
        {
            if (assetMaterials.TryGetValue(asset, out SonoMaterial material)) return material;
            assetMaterials[asset] = material = world.CreateMaterial(SonoMaterialDef.Default);
            UpdateAsset(asset);
            return material;
        }
    }
}
