using System;
using UnityEngine;
#if !UNITY_2023_3_OR_NEWER
using PhysicsMaterial = UnityEngine.PhysicMaterial;
#endif

namespace Sonotrace.Unity
{
    /// <summary>How a surface reflects sound and how a wall blocks it.</summary>
    [CreateAssetMenu(menuName = "Sonotrace/Material", fileName = "Sound Material")]
    [ManualUrl("materials")]
    public sealed class SonotraceMaterial : ScriptableObject
    {
        public SonoPreset preset;
        [Tooltip("Use the values below. Otherwise they show the preset's.")]
        public bool custom;
        [Tooltip("The fraction of energy that a reflection absorbs, 0 to 1, at 250 Hz, 1 kHz and 4 kHz.")]
        public SonoBands absorption;
        [Tooltip("The transmission loss of a wall of the thickness below. Each doubling of the thickness adds about 6 dB.")]
        public SonoBands lossDb;
        [Tooltip("The fraction of reflected energy that is diffuse.")]
        [Range(0, 1)] public float scattering;
        [Tooltip("In metres. A thin surface has this nominal thickness.")]
        [Min(0.0001f)] public float thickness = 0.1f;

        [Header("Once it is in the world's list, it applies to")]
        public PhysicsMaterial[] physicsMaterials = Array.Empty<PhysicsMaterial>();
        public Material[] renderMaterials = Array.Empty<Material>();

        /// <summary>Call it after changing a field from code.</summary>
        public void Apply() => Simulation.Current?.Geometry.Materials.UpdateAsset(this);

        public SonoMaterialDef ToDef()
        {
            SonoMaterialDef def = SonoMaterialDef.For(preset);
            if (!custom) return def;
            def.Absorption = absorption;
            def.LossDb = lossDb;
            def.Scattering = scattering;
            def.Thickness = thickness;
            return def;
        }

        private void Reset() => OnValidate();

        private void OnValidate()
        {
            // The presets are in the library. Without it, the serialised values stay as they are.
            if (!Dependencies.HasLibrary) return;
            SonoMaterialDef def = ToDef();
            absorption = def.Absorption;
            lossDb = def.LossDb;
            scattering = def.Scattering;
            thickness = def.Thickness;
            Apply();
        }
    }
}
