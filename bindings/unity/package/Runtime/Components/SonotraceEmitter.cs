using System;
using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>
    /// Optional: tunes the FMOD events that are attached to this object, as a Studio Event Emitter's are, and gives
    /// code their results.
    /// </summary>
    [AddComponentMenu("Sonotrace/Sonotrace Emitter")]
    [DisallowMultipleComponent]
    [ManualUrl("components")]
    public sealed class SonotraceEmitter : SonotraceSource
    {
        public EmitterSettings settings = new EmitterSettings();
        public EmitterRays rays = new EmitterRays();
        public ParameterMapping[] parameters = Array.Empty<ParameterMapping>();

        private SonoEmitter handle;

        /// <summary>Null while this is disabled or no simulation is running.</summary>
        public SonoEmitter Handle => ActiveSimulation != null || Synchronize() ? handle : default;

        /// <summary>The result for the listener at which it is loudest. It is pending and neutral while there is no listener.</summary>
        public SonoPropagation Propagation
        {
            get
            {
                var loudest = new SonoPropagation { Permeation = 1, Gain = new SonoBands(1, 1, 1) };
                for (int i = 0; ActiveSimulation != null && i < ActiveSimulation.Listeners.Count; i++)
                {
                    SonoPropagation propagation = handle.GetPropagation(ActiveSimulation.Listeners[i]);
                    if (i == 0 || EstimateAudibility(propagation) > EstimateAudibility(loudest)) loudest = propagation;
                }
                return loudest;
            }
        }

        /// <summary>
        /// Drives an event that is not attached to this object. Pass an <c>EventInstance</c>'s <c>handle</c>. Returns
        /// false if no simulation is running or FMOD is not initialised.
        /// </summary>
        public bool Bind(IntPtr eventInstance)
        {
            if (Simulation.Current == null || !Simulation.Current.AttachFmod() || !Synchronize()) return false;
            SendFilter();
            handle.BindEvent(eventInstance);
            return true;
        }

        internal override void AppendHandle(List<SonoEmitter> emitters, List<SonoListener> listeners)
        {
            if (ActiveSimulation != null) emitters.Add(handle);
        }

        private protected override void CreateHandle(SonoWorld world, SonoVector3D worldPosition)
        {
            SonoEmitterDef def = SonoEmitterDef.Default;
            def.Position = worldPosition;
            handle = world.CreateEmitter(def);
            Simulation.Current.HasNewEmitter = true;
        }

        private protected override void MoveHandle(SonoVector3D worldPosition, bool isTeleport)
        {
            if (isTeleport) handle.Teleport(worldPosition);
            else ActiveSimulation.Moves.Add(handle, worldPosition);
        }

        private protected override void SendSettings()
        {
            SendFilter();
            handle.SetSettings(settings.Over(handle.GetSettings()));
            handle.SetRays(rays.Over(handle.GetRays()));
            for (var output = SonoFmodOutput.Occlusion; output <= SonoFmodOutput.ReverbSend; output++)
            {
                ParameterMapping? mapping = ParameterMapping.Find(parameters, output);
                handle.SetFmodMapping(output, mapping?.ToMapping(), mapping?.Name);
            }
        }

        private protected override void DestroyHandle() => handle.Dispose();

        private static float EstimateAudibility(in SonoPropagation propagation) =>
            propagation.Status == SonoStatus.Ready ? propagation.Gain.Mid / Mathf.Max(propagation.Distance, 1) : -1;

        private void SendFilter()
        {
            SonoEmitterSettings emitterSettings = handle.GetSettings();
            emitterSettings.LayerMask = (uint)layers.value;
            emitterSettings.Owner = ownCollider != null
                ? BodyOwner.GetOwnerId(ownCollider)
                : ActiveSimulation.Geometry.Owners.FindSoundOwner(transform.position, transform);
            handle.SetSettings(emitterSettings);
        }

        private void OnDrawGizmosSelected()
        {
            if (ActiveSimulation != null && !ActiveSimulation.Settings.drawGizmos) PairGizmos.Draw(ActiveSimulation, handle);
        }
    }
}
