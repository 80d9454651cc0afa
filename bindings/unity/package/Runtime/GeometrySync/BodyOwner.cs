using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>The owner IDs by which an emitter or a listener ignores its own colliders.</summary>
    internal static class BodyOwner
    {
        /// <summary>Colliders share an owner if they are on one object, one dynamic rigidbody or one Sonotrace Geometry with oneBody.</summary>
        public static ulong GetOwnerId(Component source) => GetOwnerId(source, SonotraceGeometry.FindOverride(source.transform), FindDynamicBody(source));

        public static ulong GetOwnerId(Component source, SonotraceGeometry geometry, Rigidbody dynamicBody)
        {
            Component root = geometry != null && geometry.oneBody ? geometry : dynamicBody != null ? dynamicBody : source;
            // The hash code is the instance ID, whose accessor has a different name in Unity 2022 and Unity 6.
            return 1UL << 32 | (uint)root.gameObject.GetHashCode();
        }

        public static Rigidbody FindDynamicBody(Component source)
        {
            Rigidbody body = source is Collider collider ? collider.attachedRigidbody : null;
            return body != null && !body.isKinematic ? body : null;
        }
    }
}
