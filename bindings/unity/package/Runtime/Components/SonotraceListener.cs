using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>
    /// Optional: sound is traced to this object, and no longer to FMOD's listeners. Use one for each player.
    /// </summary>
    [AddComponentMenu("Sonotrace/Sonotrace Listener")]
    [DisallowMultipleComponent]
    [ManualUrl("components")]
    public sealed class SonotraceListener : SonotraceSource
    {
        [Tooltip("In third person, put this component on the character and the camera here.")]
        public Transform viewpoint;
        public ListenerRays rays = new ListenerRays();

        private SonoListener handle;

        /// <summary>Null while this is disabled or no simulation is running.</summary>
        public SonoListener Handle => ActiveSimulation != null || Synchronize() ? handle : default;

        /// <summary>The level and direction of outdoor ambience at this position.</summary>
        public SonoAmbience Ambience => ActiveSimulation == null ? default : handle.GetAmbience();

        public SonoReverb Reverb => ActiveSimulation == null ? default : handle.GetReverb();

        internal override void AppendHandle(List<SonoEmitter> emitters, List<SonoListener> listeners)
        {
            if (ActiveSimulation != null) listeners.Add(handle);
        }

        private protected override void CreateHandle(SonoWorld world, SonoVector3D worldPosition)
        {
            SonoListenerDef def = SonoListenerDef.Default;
            def.Position = worldPosition;
            handle = world.CreateListener(def);
        }

        private protected override void MoveHandle(SonoVector3D worldPosition, bool isTeleport)
        {
            if (isTeleport) handle.Teleport(worldPosition);
            else handle.SetPosition(worldPosition);
        }

        private protected override void SendSettings() => handle.SetRays(rays.Over(handle.GetRays()));

        private protected override void UpdateHandle(Vector3 worldPosition)
        {
            ulong enclosingOwnerId = ActiveSimulation.Geometry.TrackListener(worldPosition);
            handle.SetFilter((uint)layers.value, ownCollider != null ? BodyOwner.GetOwnerId(ownCollider) : enclosingOwnerId);
            handle.SetCamera(viewpoint != null ? viewpoint.position.ToSono() : (SonoVector3D?)null);
        }

        private protected override void DestroyHandle() => handle.Dispose();
    }
}
