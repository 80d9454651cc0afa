using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>The base class of emitters and listeners. Each may be enabled before or after the world.</summary>
    public abstract class SonotraceSource : MonoBehaviour
    {
        internal static readonly List<SonotraceSource> EnabledInstances = new List<SonotraceSource>();

        [Tooltip("Geometry on other layers does not block it.")]
        public LayerMask layers = ~0;
        [Tooltip("A collider that never blocks it, with the rest of that collider's body. With none, the collider that contains it.")]
        public Collider ownCollider;

        private int instanceIndex;
        private bool needsSettings = true, hasLoggedError;
        private Vector3 position;

        private protected Simulation ActiveSimulation { get; private set; }

        /// <summary>Call it after changing a field from code. It takes effect before FMOD's next update.</summary>
        public void Apply() => needsSettings = true;

        /// <summary>Call it after a discontinuous move, so that the next results are not smoothed.</summary>
        public void Teleport()
        {
            if (Synchronize()) MoveHandle(position.ToSono(), isTeleport: true);
        }

        /// <summary>Registers with the simulation if necessary, and sends any changes. Returns false if that is not possible.</summary>
        internal bool Synchronize()
        {
            if (Simulation.Current == null || !IsInInstanceList) return false;
            StageChanges();
            Simulation.Current.Moves.Flush(Simulation.Current.World);
            return ActiveSimulation != null;
        }

        /// <summary>As <see cref="Synchronize"/>, but the caller flushes the simulation's move batch.</summary>
        internal void StageChanges()
        {
            Vector3 currentPosition = transform.position;
            try
            {
                if (ActiveSimulation == null)
                {
                    CreateHandle(Simulation.Current.World, currentPosition.ToSono());
                    ActiveSimulation = Simulation.Current;
                    needsSettings = true;
                    ActiveSimulation.InvalidateHandleLists();
                }
                else if (!currentPosition.Equals(position)) MoveHandle(currentPosition.ToSono(), isTeleport: false);
                position = currentPosition;
                if (needsSettings)
                {
                    needsSettings = false;
                    SendSettings();
                }
                UpdateHandle(currentPosition);
                hasLoggedError = false;
            }
            catch (SonoException error)
            {
                if (!hasLoggedError) Log.Error(error.Message, this);
                hasLoggedError = true;
            }
        }

        internal void Unregister()
        {
            if (ActiveSimulation == null) return;
            DestroyHandle();
            ActiveSimulation.InvalidateHandleLists();
            ActiveSimulation = null;
        }

        internal abstract void AppendHandle(List<SonoEmitter> emitters, List<SonoListener> listeners);

        private protected abstract void CreateHandle(SonoWorld world, SonoVector3D worldPosition);
        private protected abstract void MoveHandle(SonoVector3D worldPosition, bool isTeleport);
        private protected abstract void SendSettings();
        private protected abstract void DestroyHandle();

        private protected virtual void UpdateHandle(Vector3 worldPosition)
        {
        }

        private bool IsInInstanceList => instanceIndex < EnabledInstances.Count && ReferenceEquals(EnabledInstances[instanceIndex], this);

        protected void OnEnable()
        {
            instanceIndex = EnabledInstances.Count;
            EnabledInstances.Add(this);
        }

        protected void OnDisable()
        {
            Unregister();
            SonotraceSource last = EnabledInstances[EnabledInstances.Count - 1];
            EnabledInstances[instanceIndex] = last;
            last.instanceIndex = instanceIndex;
            EnabledInstances.RemoveAt(EnabledInstances.Count - 1);
        }

        protected void OnValidate() => Apply();
    }
}
