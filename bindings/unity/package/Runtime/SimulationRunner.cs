using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>
    /// Runs each frame after the game's scripts have started their events, and just before FMOD's RuntimeManager,
    /// whose execution order is 100, updates the Studio system.
    /// </summary>
    [AddComponentMenu("")]
    [DefaultExecutionOrder(99)]
    internal sealed class SimulationRunner : MonoBehaviour
    {
        // Compared by reference, because OnDestroy also reads it.
        private bool IsCurrent => ReferenceEquals(Simulation.Current?.Runner, this);

        private void Update()
        {
            if (IsCurrent) Simulation.Current.UpdateFrame();
            else Destroy(gameObject);
        }

        private void OnDestroy()
        {
            if (IsCurrent) Simulation.Stop();
        }

        private void OnDrawGizmos()
        {
            if (!IsCurrent || !Simulation.Current.Settings.drawGizmos) return;
            foreach (SonoEmitter emitter in Simulation.Current.Emitters) PairGizmos.Draw(Simulation.Current, emitter);
        }
    }
}
