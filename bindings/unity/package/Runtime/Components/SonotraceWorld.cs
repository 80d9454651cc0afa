using System;
using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>
    /// The only required component: it imports the level's colliders, follows FMOD's listeners and drives every 3D event that
    /// has one of Sonotrace's parameters. Of several, the last to be enabled provides the settings.
    /// </summary>
    [AddComponentMenu("Sonotrace/Sonotrace World")]
    [DisallowMultipleComponent]
    [ManualUrl("set-up")]
    [DefaultExecutionOrder(-1000)]
    public sealed class SonotraceWorld : MonoBehaviour
    {
        private static readonly List<SonotraceWorld> EnabledInstances = new List<SonotraceWorld>();

        [Tooltip("Keep running, with these settings, after this scene is unloaded.")]
        public bool keepAcrossScenes = true;
        [Tooltip("The first frame of a level may block this long to import and build it, so that its first sounds are correct. " +
                 "Additive scenes never block.")]
        [Min(0)] public float waitForLevelSeconds = 2;
        [Tooltip("Draw every sound's occlusion rays, walls, path and values in the Scene view.")]
        public bool drawGizmos;

        public GatherSettings gather = new GatherSettings();
        public FmodSettings fmod = new FmodSettings();
        public ParameterMapping[] parameters = Array.Empty<ParameterMapping>();

        [Header("Sounds and listeners that have no component")]
        public EmitterSettings sounds = new EmitterSettings();
        public EmitterRays soundRays = new EmitterRays();
        public ListenerRays listenerRays = new ListenerRays();

        [Header("Tuning")]
        public WorldSettings world = new WorldSettings();
        public TrailSettings trails = new TrailSettings();
        [Tooltip("A ray that leaves this box is outdoors. With a size of zero, a ray that hits nothing is.")]
        public Bounds outdoorsBeyond;
        public FormulaSettings voiceFormula = new FormulaSettings();
        public FormulaSettings ambienceFormula = new FormulaSettings();

        /// <summary>Call it after changing a field from code. The thread settings apply only to a new simulation.</summary>
        public void Apply()
        {
            if (EnabledInstances.Count > 0 && EnabledInstances[EnabledInstances.Count - 1] == this) Simulation.StartOrUpdate(this);
        }

        internal SonoWorldDef ToDef()
        {
            SonoWorldDef def = world.Over(SonoWorldDef.Default);
            def.Space = SonoSpace.For(SonoSpacePreset.Unity);
            def.Trails = trails.Over(def.Trails);
            def.Trails.HasBounds = outdoorsBeyond.size != Vector3.zero;
            (def.Trails.BoundsMin, def.Trails.BoundsMax) = (outdoorsBeyond.min.ToSono(), outdoorsBeyond.max.ToSono());
            return def;
        }

        private void OnEnable()
        {
            EnabledInstances.Add(this);
            Apply();
        }

        private void OnDisable()
        {
            EnabledInstances.Remove(this);
            if (Simulation.Current == null || Simulation.Current.Settings != this) return;
            bool isUnloading = !gameObject.scene.isLoaded;
            if (EnabledInstances.Count > 0) Simulation.StartOrUpdate(EnabledInstances[EnabledInstances.Count - 1]);
            else if (!(isUnloading && keepAcrossScenes)) Simulation.Stop();
        }

        private void OnValidate()
        {
            if (Simulation.Current != null) Apply();
        }
    }
}
