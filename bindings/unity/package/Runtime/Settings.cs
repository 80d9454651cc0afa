using System;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>Geometry import settings: which colliders block sound, and their materials.</summary>
    [Serializable]
    public sealed class GatherSettings
    {
        [Tooltip("Colliders on other layers are ignored.")]
        public LayerMask layers = Physics.DefaultRaycastLayers;
        [Tooltip("Ignore character controllers, agents, upright physics capsules, animated skeletons and ragdolls.")]
        public bool skipCharacters = true;
        [Tooltip("Import the colliders on the bones of animated skinned meshes, such as doors and vehicles, while characters are skipped.")]
        public bool includeSkinnedMeshColliders;
        [Tooltip("Ignore blocking volumes at whose centre nothing is rendered.")]
        public bool skipInvisible = true;
        [Tooltip("Each applies to the physics and render materials that it lists.")]
        public SonotraceMaterial[] materials = Array.Empty<SonotraceMaterial>();
        [Tooltip("Otherwise a physics or render material with a preset in its name, such as Brick_02, gets that preset, and decals are ignored.")]
        public bool matchNames = true;
        [Tooltip("For everything else. With none, a light wall in a furnished room.")]
        public SonotraceMaterial defaultMaterial;
        [Tooltip("The maximum main-thread time per frame for finding and importing colliders. Only a large backlog uses all of it.")]
        [Min(0)] public float budgetMs = 8;
    }

    /// <summary>A volume curve: it maps reflected and transmitted energy to an amplitude.</summary>
    [Serializable]
    public sealed class FormulaSettings
    {
        [Tooltip("The volume is the sum of the two curves. Otherwise it is the square root of the two energies' sum.")]
        public bool useCurves;
        public AnimationCurve occlusion = AnimationCurve.Linear(0, 0, 1, 1);
        public AnimationCurve permeation = AnimationCurve.Linear(0, 0, 1, 1);

        public SonoFormulaDef ToDef()
        {
            SonoFormulaDef def = SonoFormulaDef.Default;
            if (useCurves)
                (def.Kind, def.OcclusionCurve, def.PermeationCurve) =
                    (SonoFormulaKind.Curves, SampleCurve(occlusion), SampleCurve(permeation));
            return def;
        }

        private static SonoCurve SampleCurve(AnimationCurve curve)
        {
            Span<float> energy = stackalloc float[Sono.CurvePoints], volume = stackalloc float[Sono.CurvePoints];
            for (int i = 0; i < Sono.CurvePoints; i++)
            {
                // Most energies are small, so the samples are denser near 0.
                float step = i / (Sono.CurvePoints - 1f);
                energy[i] = step * step;
                volume[i] = Mathf.Clamp01(curve.Evaluate(energy[i]));
            }
            return new SonoCurve(energy, volume);
        }
    }

    /// <summary>
    /// Maps an output to a parameter of another name or range. The Inspector fills a new list entry with zeroes, so
    /// zero selects the default.
    /// </summary>
    [Serializable]
    public struct ParameterMapping
    {
        public SonoFmodOutput output;
        [Tooltip("The FMOD parameter's name. Empty keeps the default name.")]
        public string parameter;
        [Tooltip("Do not write this output.")]
        public bool off;
        public bool invert;
        [Tooltip("Stretch the output over the parameter's range as it was authored.")]
        public bool fitParameter;
        [Tooltip("The part of the output that is used, from X to Y. Zeroes are all of it.")]
        public Vector2 from;
        [Tooltip("The parameter's values at those ends. Zeroes are the output's own range.")]
        public Vector2 to;

        internal readonly string Name => string.IsNullOrWhiteSpace(parameter) ? null : parameter.Trim();

        internal readonly SonoFmodMapping ToMapping()
        {
            SonoFmodMapping mapping = SonoFmodMapping.For(output);
            (mapping.Enabled, mapping.Invert, mapping.FitParameter) = (!off, invert, fitParameter);
            if (from.x != 0 || from.y != 0) (mapping.FromMin, mapping.FromMax) = (from.x, from.y);
            if (to.x != 0 || to.y != 0) (mapping.ToMin, mapping.ToMax) = (to.x, to.y);
            return mapping;
        }

        internal static ParameterMapping? Find(ParameterMapping[] mappings, SonoFmodOutput output)
        {
            foreach (ParameterMapping mapping in mappings)
                if (mapping.output == output) return mapping;
            return null;
        }
    }
}
