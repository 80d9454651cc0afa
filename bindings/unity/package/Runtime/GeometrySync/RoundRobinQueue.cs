using System;
using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    internal enum VisitResult { Unchanged, Changed, Remove }

    /// <summary>Items that are polled in rotation, so that one pass is spread over several frames.</summary>
    internal sealed class RoundRobinQueue<T>
    {
        /// <summary>Changes come in bulk, as when a level is unloaded, so each one extends the frame's step limit.</summary>
        private const int ExtraStepsPerChange = 16;

        private readonly List<T> items = new List<T>();
        private readonly Func<T, VisitResult> visitItem;
        private int nextIndex;

        public RoundRobinQueue(Func<T, VisitResult> visitItem) => this.visitItem = visitItem;

        public int Count => items.Count;
        public T this[int index] => items[index];

        public void Add(T item) => items.Add(item);

        /// <summary>Does not preserve the order.</summary>
        public void RemoveAt(int index)
        {
            items[index] = items[items.Count - 1];
            items.RemoveAt(items.Count - 1);
        }

        /// <summary>Visits this frame's fraction of a pass that lasts <paramref name="periodSeconds"/>.</summary>
        public void VisitPeriodically(float periodSeconds, int minStepCount, in TimeBudget budget)
        {
            int stepCount = Mathf.CeilToInt(items.Count * Mathf.Clamp01(Time.unscaledDeltaTime / periodSeconds));
            Visit(Math.Max(stepCount, minStepCount), budget);
        }

        /// <summary>Makes at most one pass, and at least one step even if <paramref name="budget"/> is exhausted.</summary>
        public void Visit(long stepCount, in TimeBudget budget)
        {
            int passLength = items.Count;
            // Descending order lets RemoveAt move only items that this pass has visited.
            for (int step = 1; step <= stepCount && step <= passLength; step++)
            {
                if (--nextIndex < 0 || nextIndex >= items.Count) nextIndex = items.Count - 1;
                VisitResult result = visitItem(items[nextIndex]);
                if (result == VisitResult.Remove) RemoveAt(nextIndex);
                if (result != VisitResult.Unchanged) stepCount += ExtraStepsPerChange;
                if (result == VisitResult.Unchanged ? budget.IsExhaustedAfter(step) : budget.IsExhausted) return;
            }
        }

        /// <summary>Starts a new pass, so that no item is missed or visited twice if the budget suffices.</summary>
        public void VisitAll(in TimeBudget budget)
        {
            nextIndex = 0;
            Visit(items.Count, budget);
        }
    }
}
