using System;
using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>Colliders that await import, nearest first. It is a bucket queue, so each operation is O(1).</summary>
    internal sealed class ImportQueue
    {
        /// <summary>The bucket index is this times the square root of the distance: buckets are 5 m wide at 100 m.</summary>
        private const float BucketsPerSqrtMetre = 4;
        private const int BucketCount = 256;
        /// <summary>A backlog is spread over this time, so that a small one does not use the whole budget.</summary>
        private const float TargetDurationSeconds = 0.4f;
        private const double MinSecondsPerFrame = 0.001;

        private readonly Queue<TrackedCollider>[] buckets = new Queue<TrackedCollider>[BucketCount];
        private readonly Action<TrackedCollider> importCollider;
        private int firstBucketIndex, peakCount;

        public ImportQueue(Action<TrackedCollider> importCollider)
        {
            this.importCollider = importCollider;
            for (int i = 0; i < BucketCount; i++) buckets[i] = new Queue<TrackedCollider>();
        }

        public int Count { get; private set; }

        public void Enqueue(TrackedCollider tracked, float distanceMetres)
        {
            float scaledDistance = BucketsPerSqrtMetre * Mathf.Sqrt(distanceMetres);
            // The comparison is false for NaN.
            int bucketIndex = scaledDistance < BucketCount ? (int)scaledDistance : BucketCount - 1;
            buckets[bucketIndex].Enqueue(tracked);
            firstBucketIndex = Math.Min(firstBucketIndex, bucketIndex);
            tracked.IsQueued = true;
            peakCount = Math.Max(peakCount, ++Count);
        }

        /// <summary>Imports this frame's fraction of the backlog, and at least one collider.</summary>
        public void Update(in TimeBudget budget) => Import(peakCount * Time.unscaledDeltaTime / TargetDurationSeconds, budget);

        public void ImportAll(in TimeBudget budget) => Import(float.PositiveInfinity, budget);

        private void Import(float targetCount, in TimeBudget budget)
        {
            if (Count == 0) return;
            var minimumTime = new TimeBudget(MinSecondsPerFrame);
            for (int importedCount = 1; Count > 0; importedCount++)
            {
                while (buckets[firstBucketIndex].Count == 0) firstBucketIndex++;
                TrackedCollider tracked = buckets[firstBucketIndex].Dequeue();
                Count--;
                tracked.IsQueued = false;
                importCollider(tracked);
                // Reading a mesh takes unbounded time, and importing a primitive does not.
                if (tracked.Shape.Asset is null && importedCount > 1 && !TimeBudget.IsClockReadDue(importedCount)) continue;
                if (budget.IsExhausted || (importedCount >= targetCount && minimumTime.IsExhausted)) break;
            }
            if (Count == 0) peakCount = 0;
        }
    }
}
