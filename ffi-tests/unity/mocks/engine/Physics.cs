using System;

namespace UnityEngine
{
    public static class Physics
    {
        public const int AllLayers = ~0, DefaultRaycastLayers = ~4;

        /// <summary>
        /// As in Unity, it omits disabled and inactive colliders, and truncates to the buffer with no error. It tests
        /// bounds, so it finds more than Unity does.
        /// </summary>
        public static int OverlapSphereNonAlloc(Vector3 position, float radius, Collider[] results, int layerMask, QueryTriggerInteraction triggers)
        {
            // Unity has a broad phase, so this linear search is not part of a benchmark's time.
            double startSeconds = Clock.Seconds;
            int count = 0;
            foreach (Collider collider in Player.Colliders)
            {
                Bounds bounds = collider.WorldBounds;
                if (Mathf.Abs(bounds.center.x - position.x) > bounds.size.x / 2 + radius || (bounds.ClosestPoint(position) - position).magnitude > radius) continue;
                if (!collider.enabled || !collider.owner.IsActiveInHierarchy || (layerMask & 1 << collider.owner.layer) == 0) continue;
                if (count < results.Length && !(collider.isTrigger && triggers == QueryTriggerInteraction.Ignore)) results[count++] = collider;
            }
            if (Clock.ReadSeconds != null) Clock.ExcludedSeconds += Clock.Seconds - startSeconds;
            return count;
        }
    }

    public enum QueryTriggerInteraction { Ignore, Collide }
    [Flags] public enum RigidbodyConstraints { None = 0, FreezeRotationX = 16, FreezeRotationZ = 64, FreezeRotation = 112 }
    public class PhysicMaterial : Object { }
    public class CharacterJoint : Component { public Rigidbody connectedBody; }

    public class Rigidbody2D : Component { public Vector2 velocity; }

    public class Rigidbody : Component
    {
        public bool isKinematic;
        public RigidbodyConstraints constraints;
    }

    public class Collider : Component
    {
        bool isEnabled = true;
        Bounds cachedBounds;
        long cachedVersion;

        public bool enabled { get => CallEngine(isEnabled); set => isEnabled = value; }
        public bool isTrigger;
        public PhysicMaterial sharedMaterial;
        public Rigidbody attachedRigidbody => GetComponentInParent<Rigidbody>(false);
        public Bounds bounds => enabled && owner.IsActiveInHierarchy ? WorldBounds : default;
        public Vector3 ClosestPoint(Vector3 point) => WorldBounds.ClosestPoint(point);
        internal virtual Bounds LocalBounds => new Bounds(Vector3.zero, Vector3.one);

        internal Bounds WorldBounds
        {
            get
            {
                if (cachedVersion != Transform.poseVersion) cachedBounds = LocalBounds.Transformed(owner.ownTransform.WorldMatrix);
                cachedVersion = Transform.poseVersion;
                return cachedBounds;
            }
        }
    }

    public class BoxCollider : Collider
    {
        Vector3 ownCenter, ownSize = Vector3.one;
        public Vector3 center { get => CallEngine(ownCenter); set => Transform.SetPose(ref ownCenter, value); }
        public Vector3 size { get => CallEngine(ownSize); set => Transform.SetPose(ref ownSize, value); }
        internal override Bounds LocalBounds => new Bounds(ownCenter, ownSize);
    }

    public class SphereCollider : Collider
    {
        public Vector3 center;
        public float radius = 0.5f;
    }

    public class CapsuleCollider : Collider
    {
        public Vector3 center;
        public float radius = 0.5f, height = 2;
        public int direction = 1;
    }

    public class CharacterController : Collider
    {
        public Vector3 center;
        public float radius = 0.5f, height = 2;
    }

    public class WheelCollider : Collider { }

    public class MeshCollider : Collider
    {
        Mesh mesh;
        public Mesh sharedMesh { get => CallEngine(mesh); set => Transform.SetPose(ref mesh, value); }
        public bool convex;
        internal override Bounds LocalBounds => mesh == null ? default : mesh.bounds;
    }

    public class TerrainCollider : Collider { public TerrainData terrainData; }
    public class Terrain : Component { }

    /// <summary>Both grids are indexed [z, x], and a cell that is true is no hole.</summary>
    public class TerrainData : Object
    {
        internal float[,] heights;
        internal bool[,] solid;
        public Vector3 size;
        public static string HolesTextureName => "holes";
        public int heightmapResolution => heights.GetLength(0);
        public Vector3 heightmapScale => new Vector3(size.x / (heightmapResolution - 1), size.y, size.z / (heightmapResolution - 1));
        public float[,] GetHeights(int x, int y, int width, int height) => CopyGrid(heights, width, height);
        public bool[,] GetHoles(int x, int y, int width, int height) => CopyGrid(solid, width, height);

        static T[,] CopyGrid<T>(T[,] grid, int width, int height) =>
            (height, width) == (grid.GetLength(0), grid.GetLength(1)) ? (T[,])grid.Clone() : throw new ArgumentException("out of bounds");
    }

    public static class TerrainCallbacks
    {
        public static event Action<Terrain, RectInt, bool> heightmapChanged;
        public static event Action<Terrain, string, RectInt, bool> textureChanged;
        internal static bool HasHandlers => heightmapChanged != null || textureChanged != null;
        internal static void ChangeHeights(Terrain terrain) => heightmapChanged(terrain, default, true);
        internal static void ChangeTexture(Terrain terrain, string texture) => textureChanged(terrain, texture, default, true);
    }
}
