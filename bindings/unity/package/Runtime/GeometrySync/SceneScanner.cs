using System;
using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>
    /// Finds new objects, for which Unity has no event. A root is traversed when it appears, is activated or its
    /// hierarchyCount changes. A slow background traversal finds components that were added to existing objects.
    /// </summary>
    internal sealed class SceneScanner
    {
        private const float RootPollPeriodSeconds = 0.2f;
        private const int MinRootPollsPerFrame = 256, ScanStepsPerFrame = 512, BackgroundStepsPerFrame = 64;
        /// <summary>
        /// Extra traversal steps for each new transform or component. An instantiated level therefore gets the whole
        /// time budget, and a projectile that is spawned in a large hierarchy does not.
        /// </summary>
        private const int CreditPerNewObject = 16;
        /// <summary>Listing the roots cannot be time-sliced, so scenes with many of them are listed less often.</summary>
        private const float ListingIntervalSecondsPerRoot = 4e-6f;

        private readonly SceneList scenes;
        private readonly Func<Transform, bool> visitTransform;
        private readonly Dictionary<Transform, RootState> rootStates = new Dictionary<Transform, RootState>();
        private readonly RoundRobinQueue<RootState> rootQueue;
        private readonly HierarchyWalker changeWalker, backgroundWalker = new HierarchyWalker();
        private readonly List<GameObject> listedRoots = new List<GameObject>();
        private float secondsUntilListing;
        private int backgroundRootIndex;
        private long stepCredit;

        /// <summary><paramref name="visitTransform"/> returns true if it found a new component.</summary>
        public SceneScanner(SceneList scenes, Func<Transform, bool> visitTransform)
        {
            this.scenes = scenes;
            this.visitTransform = visitTransform;
            rootQueue = new RoundRobinQueue<RootState>(PollRoot);
            changeWalker = new HierarchyWalker(OnScanFinished);
        }

        /// <summary>Schedules a traversal of the hierarchy that contains <paramref name="transform"/>.</summary>
        public void RequestScan(Transform transform)
        {
            if (rootStates.TryGetValue(transform.root, out RootState root)) root.IsScanRequested = true;
        }

        public void Update(in TimeBudget budget)
        {
            rootQueue.VisitPeriodically(RootPollPeriodSeconds, MinRootPollsPerFrame, budget);
            secondsUntilListing -= Time.unscaledDeltaTime;
            if (listedRoots.Count == 0 && secondsUntilListing <= 0 && scenes.RootCount != rootQueue.Count) ListRoots();
            AddListedRoots(budget);
            ScanChanges(ScanStepsPerFrame, budget);
            ScanBackground(budget);
        }

        /// <summary>Finds every change now, as far as <paramref name="budget"/> allows.</summary>
        public void ScanAll(in TimeBudget budget)
        {
            rootQueue.VisitAll(budget);
            ListRoots();
            AddListedRoots(budget);
            ScanChanges(int.MaxValue, budget);
        }

        private void ListRoots()
        {
            scenes.GetRoots(listedRoots);
            secondsUntilListing = listedRoots.Count * ListingIntervalSecondsPerRoot;
        }

        private void AddListedRoots(in TimeBudget budget)
        {
            for (int step = 1; listedRoots.Count > 0 && !budget.IsExhaustedAfter(step); step++)
            {
                GameObject gameObject = listedRoots[listedRoots.Count - 1];
                listedRoots.RemoveAt(listedRoots.Count - 1);
                if (gameObject == null) continue;
                Transform transform = gameObject.transform;
                if (rootStates.ContainsKey(transform)) continue;
                var root = new RootState { GameObject = gameObject, Transform = transform };
                rootStates[transform] = root;
                if (PollRoot(root) != VisitResult.Remove) rootQueue.Add(root);
            }
        }

        private VisitResult PollRoot(RootState root)
        {
            if (root.Transform == null) return RemoveRoot(root);
            int transformCount = root.Transform.hierarchyCount;
            if (transformCount != root.TransformCount && root.Transform.parent != null) return RemoveRoot(root);

            bool isActive = root.GameObject.activeSelf;
            int changeCount = isActive && !root.IsActive ? transformCount : Math.Abs(transformCount - root.TransformCount);
            root.IsActive = isActive;
            long credit = (long)changeCount * CreditPerNewObject;
            if (changeCount == 0 && !root.IsScanRequested) return VisitResult.Unchanged;
            // A small change waits for the traversal in progress, which would otherwise never end.
            if (root.ActiveScanCount > 0 && credit < transformCount) return VisitResult.Unchanged;

            root.TransformCount = transformCount;
            root.IsScanRequested = false;
            root.ActiveScanCount++;
            stepCredit += credit;
            changeWalker.Push(root.Transform);
            return VisitResult.Changed;
        }

        private VisitResult RemoveRoot(RootState root)
        {
            rootStates.Remove(root.Transform);
            return VisitResult.Remove;
        }

        private void OnScanFinished(Transform transform)
        {
            if (rootStates.TryGetValue(transform, out RootState root) && root.ActiveScanCount > 0) root.ActiveScanCount--;
        }

        private void ScanChanges(long freeStepCount, in TimeBudget budget)
        {
            for (long step = 1; !budget.IsExhaustedAfter(step); step++)
            {
                if (step > freeStepCount)
                {
                    if (stepCredit == 0) return;
                    stepCredit--;
                }
                if (!(changeWalker.GetNext() is { } transform))
                {
                    stepCredit = 0;
                    return;
                }
                if (visitTransform(transform)) stepCredit += CreditPerNewObject;
            }
        }

        private void ScanBackground(in TimeBudget budget)
        {
            int stepCount = BackgroundStepsPerFrame, remainingRoots = rootQueue.Count;
            for (int step = 1; step <= stepCount && !budget.IsExhaustedAfter(step); step++)
            {
                if (backgroundWalker.GetNext() is { } transform)
                {
                    if (visitTransform(transform)) stepCount += CreditPerNewObject;
                    continue;
                }
                if (remainingRoots-- == 0) return;
                backgroundRootIndex = (backgroundRootIndex + 1) % rootQueue.Count;
                backgroundWalker.Push(rootQueue[backgroundRootIndex].Transform);
            }
        }

        private sealed class RootState
        {
            public GameObject GameObject;
            public Transform Transform;
            /// <summary>The hierarchyCount at the start of the latest traversal.</summary>
            public int TransformCount;
            public int ActiveScanCount;
            public bool IsActive, IsScanRequested;
        }
    }
}
