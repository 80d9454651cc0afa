using System;
using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>Finds the body that contains a sound or a listener and must not occlude it: a radio, a door, a car.</summary>
    internal sealed class OwnerResolver
    {
        /// <summary>The library depenetrates an endpoint that is less deep than this in a wall, and the wall still occludes.</summary>
        private const float InsideDepthMetres = 0.02f;
        private const float ContactDepthMetres = -0.01f;
        private const int MaxDescendantCount = 64;

        private readonly Func<Component, TrackedCollider> synchronize;
        private readonly OverlapQuery overlap = new OverlapQuery();
        private readonly List<Collider> descendants = new List<Collider>();

        /// <summary><paramref name="synchronize"/> imports or updates a collider immediately.</summary>
        public OwnerResolver(Func<Component, TrackedCollider> synchronize) => this.synchronize = synchronize;

        /// <summary><paramref name="attachedTo"/> is null for a sound that was played at a position. Returns 0 for no owner.</summary>
        public ulong FindSoundOwner(Vector3 position, Transform attachedTo)
        {
            if (attachedTo != null)
            {
                // Physics queries do not reflect this frame's transform changes.
                attachedTo.GetComponentsInChildren(false, descendants);
                for (int i = 0; i < descendants.Count && i < MaxDescendantCount; i++)
                    if (synchronize(descendants[i]) is { IsActive: true } tracked && tracked.Shape.ContainsPoint(position, ContactDepthMetres))
                        return tracked.OwnerId;
            }
            foreach (Collider collider in overlap.FindColliders(position, ColliderShape.MinRoomSizeMetres / 2, QueryTriggerInteraction.Ignore))
            {
                TrackedCollider tracked = synchronize(collider);
                if (tracked.IsActive && IsSoundOwner(tracked, position, attachedTo)) return tracked.OwnerId;
            }
            return 0;
        }

        /// <summary>A solid that contains a listener is its vehicle or its own body. Returns 0 for no owner.</summary>
        public ulong FindListenerOwner(Vector3 position)
        {
            foreach (Collider collider in overlap.FindColliders(position, InsideDepthMetres, QueryTriggerInteraction.Ignore))
            {
                TrackedCollider tracked = synchronize(collider);
                bool isInside = collider is MeshCollider mesh
                    ? mesh.convex && mesh.ClosestPoint(position) == position
                    : tracked.Shape.ContainsPoint(position, InsideDepthMetres);
                if (tracked.IsActive && isInside) return tracked.OwnerId;
            }
            return 0;
        }

        private static bool IsSoundOwner(TrackedCollider tracked, Vector3 position, Transform attachedTo)
        {
            Transform transform = tracked.Source.Transform;
            Rigidbody body = tracked.Source.Collider.attachedRigidbody;
            if (attachedTo == null)
            {
                // Matches PlayOneShot(sound, transform.position), and not an impact on a wall.
                bool isAtPivot = transform.position == position
                    || (transform.parent != null && transform.parent.position == position)
                    || (body != null && body.transform.position == position);
                return isAtPivot && tracked.Shape.ContainsPoint(position, ContactDepthMetres);
            }
            if (transform.position == position && attachedTo.IsChildOf(transform)) return tracked.Shape.ContainsPoint(position, ContactDepthMetres);
            bool isRelated = attachedTo.IsChildOf(body != null ? body.transform : transform)
                || (attachedTo.parent != null && transform.IsChildOf(attachedTo.parent));
            return isRelated && tracked.Shape.ContainsPoint(position, InsideDepthMetres);
        }
    }
}
