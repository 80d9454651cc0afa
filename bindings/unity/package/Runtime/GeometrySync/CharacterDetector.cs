using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>Recognises the colliders of characters, which do not block sound by default.</summary>
    internal sealed class CharacterDetector
    {
        private const RigidbodyConstraints UprightConstraints = RigidbodyConstraints.FreezeRotationX | RigidbodyConstraints.FreezeRotationZ;

        // One search under a rigidbody or an animator serves all of its colliders.
        private readonly Dictionary<Transform, CharacterJoint[]> jointCache = new Dictionary<Transform, CharacterJoint[]>();
        private readonly Dictionary<Transform, SkinnedMeshRenderer[]> skinCache = new Dictionary<Transform, SkinnedMeshRenderer[]>();

        public void ClearCache()
        {
            jointCache.Clear();
            skinCache.Clear();
        }

        /// <summary>Returns Character, Ragdoll, SkinnedMesh or None.</summary>
        public ExclusionReason Classify(Collider collider, Transform transform)
        {
            if (collider is TerrainCollider) return ExclusionReason.None;
            Rigidbody body = collider.attachedRigidbody;
            if (body != null)
            {
                if (IsRagdoll(body.transform)) return ExclusionReason.Ragdoll;
                bool staysUpright = body.isKinematic || (body.constraints & UprightConstraints) == UprightConstraints;
                if (staysUpright && body.TryGetComponent(out CapsuleCollider capsule) && capsule.direction == 1) return ExclusionReason.Character;
            }
            var reason = ExclusionReason.None;
            for (Transform ancestor = transform; ancestor != null; ancestor = ancestor.parent)
            {
                // Looked up by name, so that a project can omit the AI and animation modules.
                if (ancestor.TryGetComponent(out CharacterController _) || ancestor.GetComponent("NavMeshAgent") != null)
                    return ExclusionReason.Character;
                if (ancestor.GetComponent("Animator") == null) continue;
                // An animated level can contain characters, so an Animator above the collider is not sufficient.
                foreach (SkinnedMeshRenderer skin in GetCachedDescendants(ancestor, skinCache))
                {
                    if (transform == ancestor && transform.TryGetComponent(out CapsuleCollider _)) return ExclusionReason.Character;
                    if (skin.rootBone != null && transform.IsChildOf(skin.rootBone)) reason = ExclusionReason.SkinnedMesh;
                }
            }
            return reason;
        }

        /// <summary>A ragdoll's root has no joint of its own. A vehicle that only carries a ragdoll is not connected to it.</summary>
        private bool IsRagdoll(Transform body)
        {
            if (body.TryGetComponent(out CharacterJoint _)) return true;
            foreach (CharacterJoint joint in GetCachedDescendants(body, jointCache))
                if (joint.connectedBody != null && joint.connectedBody.transform == body) return true;
            return false;
        }

        private static T[] GetCachedDescendants<T>(Transform root, Dictionary<Transform, T[]> cache) where T : Component =>
            cache.TryGetValue(root, out T[] descendants) ? descendants : cache[root] = root.GetComponentsInChildren<T>(true);
    }
}
