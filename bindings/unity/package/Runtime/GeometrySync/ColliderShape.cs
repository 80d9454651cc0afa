using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>A collider or a render mesh, as a unit shape and its world matrix.</summary>
    internal struct ColliderShape
    {
        /// <summary>Lengths are quantised, so that capsules of equal proportions share a mesh despite rounding errors.</summary>
        private const float CapsuleLengthStepsPerRadius = 128;
        /// <summary>A mesh whose bounds are thinner than this on any axis is a solid object. A larger one may enclose a room.</summary>
        public const float MinRoomSizeMetres = 2;

        public SonoShape Kind;
        /// <summary>A mesh or a terrain's data.</summary>
        public Object Asset;
        /// <summary>A hash of the asset's size, which detects most edits.</summary>
        public int Revision;
        /// <summary>A capsule's total length, in radii.</summary>
        public float Length;
        /// <summary>Transforms the unit cube, the sphere or Y-axis capsule of radius 1, or the asset.</summary>
        public Matrix4x4 Matrix;

        public readonly bool IsEmpty => Kind == SonoShape.Mesh && Asset == null;

        /// <summary>Scales as Unity's physics does: primitives are never sheared, and spheres and capsules keep a circular cross-section.</summary>
        public static ColliderShape FromComponent(Component source, Transform transform)
        {
            switch (source)
            {
                case BoxCollider box:
                    return CreatePrimitive(SonoShape.Box, transform, box.center, Abs(Vector3.Scale(box.size, transform.lossyScale)));
                case SphereCollider sphere:
                    Vector3 scale = Abs(transform.lossyScale);
                    float radius = Mathf.Abs(sphere.radius) * Mathf.Max(scale.x, Mathf.Max(scale.y, scale.z));
                    return CreatePrimitive(SonoShape.Sphere, transform, sphere.center, Vector3.one * radius);
                case CapsuleCollider capsule:
                    return CreateCapsule(transform, capsule.center, capsule.radius, capsule.height, capsule.direction);
                case CharacterController character:
                    return CreateCapsule(transform, character.center, character.radius, character.height, 1);
                case MeshCollider collider:
                    return FromMesh(collider.sharedMesh, transform);
                case MeshFilter filter:
                    return FromMesh(SonotraceMeshStore.GetOriginalMesh(filter), transform);
                case TerrainCollider terrain when terrain.terrainData != null:
                    TerrainData data = terrain.terrainData;
                    Matrix4x4 translation = Matrix4x4.TRS(transform.position, Quaternion.identity, Vector3.one);
                    return new ColliderShape { Asset = data, Revision = data.heightmapScale.GetHashCode(), Matrix = translation };
                default:
                    return default;
            }
        }

        public readonly Vector3 GetCentre() => Matrix.MultiplyPoint3x4(Asset is Mesh mesh ? mesh.bounds.center : Vector3.zero);

        public readonly bool HasSameMeshAs(in ColliderShape other) =>
            Kind == other.Kind && Asset == other.Asset && Revision == other.Revision && Length == other.Length;

        /// <summary>Whether <paramref name="point"/> is at least <paramref name="depth"/> inside. A solid mesh is approximated by its bounds.</summary>
        public readonly bool ContainsPoint(Vector3 point, float depth)
        {
            if (Kind == SonoShape.Box) return BoxContainsPoint(Matrix, point, depth, out _);
            if (Kind == SonoShape.Mesh)
                return Asset is Mesh mesh && mesh != null
                    && BoxContainsPoint(Matrix * Matrix4x4.TRS(mesh.bounds.center, Quaternion.identity, mesh.bounds.size), point, depth, out float minSideLength)
                    && minSideLength < MinRoomSizeMetres;
            Vector3 offset = point - (Vector3)Matrix.GetColumn(3), up = Matrix.GetColumn(1);
            float radius = up.magnitude, halfSegmentLength = Mathf.Max(Length / 2 - 1, 0) * radius;
            Vector3 closestOnAxis = up.normalized * Mathf.Clamp(Vector3.Dot(offset, up.normalized), -halfSegmentLength, halfSegmentLength);
            return (offset - closestOnAxis).magnitude <= radius - depth;
        }

        private static bool BoxContainsPoint(Matrix4x4 box, Vector3 point, float depth, out float minSideLength)
        {
            Vector3 offset = point - (Vector3)box.GetColumn(3);
            minSideLength = float.MaxValue;
            for (int axis = 0; axis < 3; axis++)
            {
                Vector3 side = box.GetColumn(axis);
                minSideLength = Mathf.Min(minSideLength, side.magnitude);
                // A degenerate box has no axis direction and no interior.
                if (minSideLength < 1e-4f || Mathf.Abs(Vector3.Dot(offset, side.normalized)) > side.magnitude / 2 - depth) return false;
            }
            return true;
        }

        private static ColliderShape CreatePrimitive(SonoShape kind, Transform transform, Vector3 centre, Vector3 size) =>
            new ColliderShape { Kind = kind, Matrix = Matrix4x4.TRS(transform.TransformPoint(centre), transform.rotation, size) };

        private static ColliderShape CreateCapsule(Transform transform, Vector3 centre, float radius, float height, int axis)
        {
            Vector3 scale = Abs(transform.lossyScale);
            radius = Mathf.Max(Mathf.Abs(radius) * Mathf.Max(scale[(axis + 1) % 3], scale[(axis + 2) % 3]), 1e-5f);
            Quaternion axisRotation = Quaternion.Euler(axis == 2 ? 90 : 0, 0, axis == 0 ? 90 : 0);
            return new ColliderShape
            {
                Kind = SonoShape.Capsule,
                Length = Mathf.Round(Mathf.Max(Mathf.Abs(height) * scale[axis] / radius, 2) * CapsuleLengthStepsPerRadius) / CapsuleLengthStepsPerRadius,
                Matrix = Matrix4x4.TRS(transform.TransformPoint(centre), transform.rotation * axisRotation, Vector3.one * radius),
            };
        }

        private static ColliderShape FromMesh(Mesh mesh, Transform transform) => mesh == null
            ? default
            : new ColliderShape { Asset = mesh, Revision = mesh.vertexCount ^ mesh.bounds.GetHashCode(), Matrix = transform.localToWorldMatrix };

        private static Vector3 Abs(Vector3 v) => new Vector3(Mathf.Abs(v.x), Mathf.Abs(v.y), Mathf.Abs(v.z));
    }
}
