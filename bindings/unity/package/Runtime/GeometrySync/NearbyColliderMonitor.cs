using System;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>Polls the geometry near the listeners at a short, fixed period.</summary>
    internal sealed class NearbyColliderMonitor
    {
        private const float RadiusMetres = 12;
        /// <summary>Below 0.1 s, because Destroy takes effect only at the end of a frame.</summary>
        private const float PeriodSeconds = 0.08f;
        private const int MinPollsPerFrame = 16;

        private readonly ListenerPositions listeners;
        private readonly Func<Collider, TrackedCollider> trackCollider;
        private readonly Func<TrackedCollider, VisitResult> pollCollider;
        private readonly RoundRobinQueue<TrackedCollider> nearbyQueue;
        private readonly OverlapQuery overlap = new OverlapQuery();
        private float secondsSinceQuery = PeriodSeconds;
        private int queryNumber;

        public NearbyColliderMonitor(ListenerPositions listeners, Func<Collider, TrackedCollider> trackCollider, Func<TrackedCollider, VisitResult> pollCollider)
        {
            this.listeners = listeners;
            this.trackCollider = trackCollider;
            this.pollCollider = pollCollider;
            nearbyQueue = new RoundRobinQueue<TrackedCollider>(pollCollider);
        }

        /// <summary>Physics queries do not return render meshes, so the caller offers each one periodically.</summary>
        public void OfferRenderMesh(TrackedCollider tracked)
        {
            if (!tracked.IsNearby && IsNearbyRenderMesh(tracked)) Add(tracked);
        }

        public void Update(in TimeBudget budget)
        {
            secondsSinceQuery += Time.unscaledDeltaTime;
            if (listeners.Current.Count > 0 && secondsSinceQuery + Time.unscaledDeltaTime > PeriodSeconds) RunQuery(budget);
            nearbyQueue.VisitPeriodically(PeriodSeconds, MinPollsPerFrame, budget);
        }

        private void RunQuery(in TimeBudget budget)
        {
            secondsSinceQuery = 0;
            queryNumber++;
            foreach (Vector3 position in listeners.Current)
            foreach (Collider collider in overlap.FindColliders(position, RadiusMetres, QueryTriggerInteraction.Collide))
            {
                TrackedCollider tracked = trackCollider(collider);
                tracked.LastNearbyQuery = queryNumber;
                if (tracked.IsNearby) continue;
                Add(tracked);
                if (!budget.IsExhausted) pollCollider(tracked);
            }
            // A query omits destroyed, disabled and teleported colliders. They are polled regardless of the budget.
            for (int i = nearbyQueue.Count - 1; i >= 0; i--)
            {
                TrackedCollider tracked = nearbyQueue[i];
                if (tracked.LastNearbyQuery == queryNumber || IsNearbyRenderMesh(tracked)) continue;
                if (!tracked.IsQueued || tracked.IsActive) pollCollider(tracked);
                tracked.IsNearby = false;
                nearbyQueue.RemoveAt(i);
            }
        }

        private void Add(TrackedCollider tracked)
        {
            tracked.IsNearby = true;
            nearbyQueue.Add(tracked);
        }

        private bool IsNearbyRenderMesh(TrackedCollider tracked) =>
            tracked.Source.Collider is null && !tracked.Source.IsDestroyed && tracked.IsActive && tracked.Source.IsEnabled
            && listeners.GetDistance(tracked.Source.GetBounds()) <= RadiusMetres;
    }
}
