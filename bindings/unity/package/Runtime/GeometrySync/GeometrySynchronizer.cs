using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Sonotrace.Unity
{
    /// <summary>
    /// Mirrors the scenes' colliders in the native world under a time budget. Unity has no events for collider changes,
    /// so they are polled: moving and nearby colliders often, and the others in rotation.
    /// </summary>
    internal sealed class GeometrySynchronizer : IDisposable
    {
        private const int PollsPerFrame = 64, MinStateChecksPerFrame = 256, FramesUntilStatic = 120;
        private const float StateCheckPeriodSeconds = 0.5f;

        private readonly ImportContext context;
        private readonly Dictionary<Component, TrackedCollider> trackedByComponent = new Dictionary<Component, TrackedCollider>();
        private readonly Dictionary<ulong, TrackedCollider> trackedByUserId = new Dictionary<ulong, TrackedCollider>();
        private readonly RoundRobinQueue<TrackedCollider> stateQueue, staticQueue, movableQueue, movingQueue;
        private readonly ImportQueue importQueue;
        private readonly SceneList scenes;
        private readonly SceneScanner scanner;
        private readonly NearbyColliderMonitor nearbyMonitor;
        private readonly TerrainEditMonitor terrainMonitor;
        private readonly ListenerPositions listeners = new ListenerPositions();
        private readonly HierarchyWalker invalidationWalker = new HierarchyWalker();
        private readonly List<Collider> colliderBuffer = new List<Collider>();
        private ulong lastUserId;
        private int frameNumber;

        public GeometrySynchronizer(SonoWorld world, GatherSettings settings, Scene persistentScene)
        {
            context = new ImportContext(world);
            context.Classifier.ApplySettings(settings);
            stateQueue = new RoundRobinQueue<TrackedCollider>(CheckState);
            staticQueue = new RoundRobinQueue<TrackedCollider>(PollUnlessQueued);
            movableQueue = new RoundRobinQueue<TrackedCollider>(PollUnlessQueued);
            movingQueue = new RoundRobinQueue<TrackedCollider>(PollMoving);
            importQueue = new ImportQueue(tracked => Poll(tracked));
            scenes = new SceneList(persistentScene);
            scanner = new SceneScanner(scenes, DiscoverComponents);
            nearbyMonitor = new NearbyColliderMonitor(listeners, TrackNearbyCollider, Poll);
            terrainMonitor = new TerrainEditMonitor(ReimportTerrain);
            Owners = new OwnerResolver(Synchronize);
        }

        public MaterialCache Materials => context.Materials;
        public OwnerResolver Owners { get; }
        public int PendingCount => importQueue.Count;

        public void Dispose() => terrainMonitor.Dispose();

        public void ApplySettings(GatherSettings settings) => context.Classifier.ApplySettings(settings);

        public Component FindComponent(ulong userId) => trackedByUserId.TryGetValue(userId, out TrackedCollider tracked) ? tracked.Source.Component : null;

        public TrackedCollider FindTracked(Component component) => trackedByComponent.TryGetValue(component, out TrackedCollider tracked) ? tracked : null;

        /// <summary>Imports or reclassifies a subtree, starting in the next update, when it is fully built or destroyed.</summary>
        public void InvalidateSubtree(Transform root) => invalidationWalker.Push(root);

        /// <summary>Imports a subtree and reads its meshes again, regardless of the budget.</summary>
        public void RefreshSubtree(GameObject root)
        {
            context.Classifier.ClearCaches();
            foreach (MeshRenderer renderer in root.GetComponentsInChildren<MeshRenderer>(false)) context.Classifier.Renderers.Update(renderer);
            var components = new List<Component>(GeometrySource.FindComponents(root));
            // All are invalidated first, so that a shared mesh is read once.
            foreach (Component component in components)
            {
                TrackedCollider tracked = GetOrTrack(component);
                tracked.InvalidateMesh();
                tracked.InvalidateClassification();
            }
            foreach (Component component in components) Synchronize(component);
        }

        /// <summary>Call it each frame for each listener. Returns the owner ID of the solid that contains it, or 0.</summary>
        public ulong TrackListener(Vector3 position)
        {
            listeners.Report(position);
            return Owners.FindListenerOwner(position);
        }

        /// <summary>Starts a frame. Returns true for a new level, which the caller may pass to <see cref="ImportLevel"/>.</summary>
        public bool BeginFrame()
        {
            frameNumber++;
            listeners.SwapBuffers();
            context.Classifier.ClearCaches();
            return scenes.Update();
        }

        /// <summary>Does all outstanding work at once, as far as <paramref name="budget"/> allows.</summary>
        public void ImportLevel(in TimeBudget budget)
        {
            using var scope = ProfilerMarkers.ImportLevel.Auto();
            scanner.ScanAll(budget);
            ProcessInvalidations(budget);
            // Import precedes removal, so that a mesh which both levels use is not read again.
            importQueue.ImportAll(budget);
            stateQueue.VisitAll(budget);
            importQueue.ImportAll(budget);
        }

        /// <summary>The stages run in order of urgency. Each makes some progress even after the budget is exhausted.</summary>
        public void Update()
        {
            var budget = new TimeBudget(context.Classifier.Settings.budgetMs / 1000.0);
            using (ProfilerMarkers.PollColliders.Auto())
            {
                nearbyMonitor.Update(budget);
                movingQueue.Visit(movingQueue.Count, budget);
                terrainMonitor.Update();
            }
            using (ProfilerMarkers.ScanScenes.Auto())
            {
                scanner.Update(budget);
                ProcessInvalidations(budget);
                stateQueue.VisitPeriodically(StateCheckPeriodSeconds, MinStateChecksPerFrame, budget);
            }
            using (ProfilerMarkers.ImportColliders.Auto()) importQueue.Update(budget);
            using (ProfilerMarkers.PollColliders.Auto())
            {
                movableQueue.Visit(PollsPerFrame, budget);
                staticQueue.Visit(PollsPerFrame, budget);
                context.Classifier.Renderers.Prune(budget);
            }
        }

        private TrackedCollider GetOrTrack(Component component)
        {
            if (trackedByComponent.TryGetValue(component, out TrackedCollider tracked)) return tracked;
            tracked = new TrackedCollider(context, component, ++lastUserId);
            trackedByComponent[component] = trackedByUserId[tracked.UserId] = tracked;
            stateQueue.Add(tracked);
            staticQueue.Add(tracked);
            return tracked;
        }

        private TrackedCollider Synchronize(Component component)
        {
            TrackedCollider tracked = GetOrTrack(component);
            Poll(tracked);
            return tracked;
        }

        private void Enqueue(TrackedCollider tracked)
        {
            if (!tracked.IsQueued) importQueue.Enqueue(tracked, listeners.GetDistance(tracked.Source.GetBounds()));
        }

        /// <summary>Returns true if <paramref name="transform"/> has a collider or a renderer that was not known.</summary>
        private bool DiscoverComponents(Transform transform)
        {
            bool hasNewComponent = transform.TryGetComponent(out MeshRenderer renderer) && context.Classifier.Renderers.Update(renderer);
            transform.GetComponents(colliderBuffer);
            foreach (Collider collider in colliderBuffer)
            {
                if (trackedByComponent.ContainsKey(collider)) continue;
                Enqueue(GetOrTrack(collider));
                hasNewComponent = true;
            }
            return hasNewComponent;
        }

        private TrackedCollider TrackNearbyCollider(Collider collider)
        {
            if (FindTracked(collider) is { } known) return known;
            TrackedCollider tracked = GetOrTrack(collider);
            Enqueue(tracked);
            // A subtree that was replaced by one of equal size leaves hierarchyCount unchanged.
            scanner.RequestScan(tracked.Source.Transform);
            return tracked;
        }

        private void ProcessInvalidations(in TimeBudget budget)
        {
            for (int step = 1; !budget.IsExhaustedAfter(step) && invalidationWalker.GetNext() is { } transform; step++)
            {
                DiscoverComponents(transform);
                foreach (Collider collider in colliderBuffer) Reclassify(collider);
                if (!transform.TryGetComponent(out MeshFilter filter)) continue;
                if (trackedByComponent.ContainsKey(filter) || SonotraceGeometry.UsesRenderMesh(transform)) Reclassify(filter);
            }
        }

        private void Reclassify(Component component)
        {
            TrackedCollider tracked = GetOrTrack(component);
            tracked.InvalidateClassification();
            Enqueue(tracked);
        }

        private void ReimportTerrain(TerrainCollider collider)
        {
            GetOrTrack(collider).InvalidateMesh();
            Synchronize(collider);
        }

        /// <summary>Removal is inexpensive and immediate. Anything that may need an import is queued by distance.</summary>
        private VisitResult CheckState(TrackedCollider tracked)
        {
            if (tracked.Source.IsDestroyed) return Poll(tracked);
            if (tracked.IsQueued) return VisitResult.Unchanged;
            nearbyMonitor.OfferRenderMesh(tracked);
            if (!tracked.CheckStateChanged()) return VisitResult.Unchanged;
            if (tracked.Source.IsEnabled) Enqueue(tracked);
            else Poll(tracked);
            return VisitResult.Changed;
        }

        private VisitResult PollUnlessQueued(TrackedCollider tracked) =>
            tracked.IsQueued || (tracked.Exclusion == ExclusionReason.Disabled && !tracked.Source.IsDestroyed) ? VisitResult.Unchanged : Poll(tracked);

        private VisitResult PollMoving(TrackedCollider tracked)
        {
            VisitResult result = Poll(tracked);
            tracked.IsMoving = result != VisitResult.Remove && frameNumber - tracked.LastMovedFrame < FramesUntilStatic;
            return tracked.IsMoving ? result : VisitResult.Remove;
        }

        private VisitResult Poll(TrackedCollider tracked)
        {
            if (tracked.Source.IsDestroyed)
            {
                if (!tracked.IsRemoved) Remove(tracked);
                return VisitResult.Remove;
            }
            ExclusionReason previousExclusion = tracked.Exclusion;
            if (tracked.Poll())
            {
                tracked.LastMovedFrame = frameNumber;
                if (!tracked.IsMoving) movingQueue.Add(tracked);
                tracked.IsMoving = true;
                MarkMovable(tracked);
                return VisitResult.Changed;
            }
            if (tracked.Exclusion == previousExclusion) return VisitResult.Unchanged;
            if (tracked.IsActive && tracked.Source.Collider is { } collider && collider.attachedRigidbody != null) MarkMovable(tracked);
            // Its renderer may have been activated with it, and inactive renderers are not indexed.
            if (tracked.Exclusion == ExclusionReason.Invisible && previousExclusion == ExclusionReason.Disabled) scanner.RequestScan(tracked.Source.Transform);
            return VisitResult.Changed;
        }

        private void MarkMovable(TrackedCollider tracked)
        {
            if (!tracked.IsMovable) movableQueue.Add(tracked);
            tracked.IsMovable = true;
        }

        private void Remove(TrackedCollider tracked)
        {
            tracked.DestroyGeometry();
            tracked.IsRemoved = true;
            trackedByComponent.Remove(tracked.Source.Component);
            trackedByUserId.Remove(tracked.UserId);
        }
    }
}
