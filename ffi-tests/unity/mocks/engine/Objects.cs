using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine.SceneManagement;

namespace UnityEngine
{
    public class Object
    {
        static int lastId;
        readonly int id = ++lastId;
        string ownName = "";
        internal bool isDestroyed;

        public virtual string name { get => CallEngine(ownName); set => ownName = value; }

        public static bool operator ==(Object a, Object b) =>
            a is null ? b is null || b.isDestroyed : b is null ? a.isDestroyed : a.id == b.id;
        public static bool operator !=(Object a, Object b) => !(a == b);
        public override bool Equals(object other) => this == other as Object;
        public override int GetHashCode() => id;

        public static void Destroy(Object target) => Player.PendingDestruction.Add(target);
        public static void DestroyImmediate(Object target)
        {
            if (target != null) target.DestroyNow();
        }

        public static void DontDestroyOnLoad(GameObject target) => SceneManager.MoveGameObjectToScene(target, Player.PersistentScene);

        internal virtual void DestroyNow() => isDestroyed = true;

        /// <summary>A call into native code: it advances the simulated clock, and throws for a destroyed object.</summary>
        internal T CallEngine<T>(T result)
        {
            Clock.EngineCallCount++;
            return isDestroyed ? throw new InvalidOperationException($"this {GetType().Name} has been destroyed") : result;
        }
    }

    public class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject, new() => new T();
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> components = new List<Component>();
        internal readonly Transform ownTransform;
        internal Scene rootScene;
        bool isActive = true;
        int ownLayer;

        public GameObject(string name = "")
        {
            this.name = name;
            ownTransform = AddComponent<Transform>();
            SceneManager.MoveGameObjectToScene(this, Player.ActiveScene);
        }

        public int layer { get => CallEngine(ownLayer); set => ownLayer = value; }
        public bool isStatic { get; set; }
        public Transform transform => CallEngine(ownTransform);
        public Scene scene => ownTransform.Root.owner.rootScene;
        public bool activeSelf => CallEngine(isActive);
        public bool activeInHierarchy => CallEngine(IsActiveInHierarchy);
        internal bool IsActiveInHierarchy => isActive && (ownTransform.parentTransform is null || ownTransform.parentTransform.owner.IsActiveInHierarchy);

        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var cube = new GameObject("Cube");
            cube.AddComponent<MeshRenderer>();
            cube.AddComponent<BoxCollider>();
            return cube;
        }

        public void SetActive(bool value)
        {
            isActive = value;
            foreach (MonoBehaviour script in GetComponentsInChildren<MonoBehaviour>(true)) script.UpdateEnabledState();
        }

        public T AddComponent<T>() where T : Component, new()
        {
            var component = new T { owner = this };
            components.Add(component);
            Player.Register(component);
            (component as MonoBehaviour)?.UpdateEnabledState();
            return component;
        }

        public T GetComponent<T>() where T : Component => CallEngine(FindComponent<T>());

        public T GetComponentInChildren<T>(bool includeInactive) where T : Component => GetComponentsInChildren<T>(includeInactive).FirstOrDefault();

        public T[] GetComponentsInChildren<T>(bool includeInactive) where T : Component
        {
            var results = new List<T>();
            CollectComponents(includeInactive, results);
            return results.ToArray();
        }

        internal T FindComponent<T>() where T : Component
        {
            for (int i = 0; i < components.Count; i++)
                if (components[i] is T match) return match;
            return null;
        }

        internal void CollectComponents<T>(bool includeInactive, List<T> results)
        {
            if (!CallEngine(includeInactive || IsActiveInHierarchy)) return;
            foreach (Component component in components)
                if (component is T match) results.Add(match);
            foreach (Transform child in ownTransform.children) child.owner.CollectComponents(includeInactive, results);
        }

        internal override void DestroyNow()
        {
            SetActive(false);
            while (ownTransform.children.Count > 0) ownTransform.children[ownTransform.children.Count - 1].owner.DestroyNow();
            ownTransform.Detach();
            foreach (Component component in Enumerable.Reverse(components.ToArray())) component.DestroyNow();
            base.DestroyNow();
        }
    }

    public class Component : Object
    {
        internal GameObject owner;
        public GameObject gameObject => CallEngine(owner);
        public Transform transform => CallEngine(owner.ownTransform);
        public override string name => gameObject.name;

        public T GetComponent<T>() where T : Component => CallEngine(owner.FindComponent<T>());
        public bool TryGetComponent<T>(out T component) where T : Component => (component = GetComponent<T>()) is { };
        public Component GetComponent(string type)
        {
            foreach (Component component in gameObject.components)
                if (component.TypeName == type) return component;
            return null;
        }

        public void GetComponents<T>(List<T> results)
        {
            results.Clear();
            foreach (Component component in gameObject.components)
                if (component is T match) results.Add(match);
        }

        public T[] GetComponentsInChildren<T>(bool includeInactive) where T : Component => gameObject.GetComponentsInChildren<T>(includeInactive);
        public void GetComponentsInChildren<T>(bool includeInactive, List<T> results)
        {
            results.Clear();
            gameObject.CollectComponents(includeInactive, results);
        }

        public T GetComponentInParent<T>(bool includeInactive) where T : Component
        {
            for (Transform ancestor = transform; ancestor is { }; ancestor = ancestor.parentTransform)
                if (ancestor.owner.FindComponent<T>() is { } match) return match;
            return null;
        }

        internal string TypeName { get; }

        protected Component() => TypeName = GetType().Name;

        internal override void DestroyNow()
        {
            owner.components.Remove(this);
            Player.Unregister(this);
            base.DestroyNow();
        }
    }

    public sealed class Transform : Component
    {
        /// <summary>Increases with every change that can move or resize anything. Cached matrices and bounds depend on it.</summary>
        internal static long poseVersion = 1;

        internal readonly List<Transform> children = new List<Transform>();
        internal Transform parentTransform;
        Vector3 ownPosition, ownScale = Vector3.one;
        Quaternion ownRotation = Quaternion.identity;
        Matrix4x4 cachedMatrix;
        Quaternion cachedRotation;
        long cachedVersion;
        int subtreeSize = 1;

        public Vector3 localPosition { get => CallEngine(ownPosition); set => SetPose(ref ownPosition, value); }
        public Vector3 localScale { get => CallEngine(ownScale); set => SetPose(ref ownScale, value); }
        public Quaternion localRotation { get => CallEngine(ownRotation); set => SetPose(ref ownRotation, value); }
        public Transform parent => CallEngine(parentTransform);
        public Transform root => CallEngine(Root);
        public int childCount => CallEngine(children.Count);
        public int hierarchyCount => CallEngine(Root.subtreeSize);
        public Matrix4x4 localToWorldMatrix => CallEngine(WorldMatrix);

        public Vector3 position
        {
            get => CallEngine(WorldMatrix.Column(3));
            set => localPosition = parentTransform is null ? value : parentTransform.InverseTransformPoint(value);
        }

        public Quaternion rotation
        {
            get => CallEngine(WorldRotation);
            set => localRotation = parentTransform is null ? value : Quaternion.Inverse(parentTransform.WorldRotation) * value;
        }

        /// <summary>The diagonal of the world matrix with the rotation removed.</summary>
        public Vector3 lossyScale
        {
            get
            {
                Matrix4x4 matrix = localToWorldMatrix, axes = Matrix4x4.TRS(default, WorldRotation, Vector3.one);
                return new Vector3(
                    Vector3.Dot(axes.Column(0), matrix.Column(0)), Vector3.Dot(axes.Column(1), matrix.Column(1)), Vector3.Dot(axes.Column(2), matrix.Column(2)));
            }
        }

        internal Transform Root => parentTransform?.Root ?? this;
        internal ref Matrix4x4 WorldMatrix => ref UpdateWorldPose().cachedMatrix;
        Quaternion WorldRotation => UpdateWorldPose().cachedRotation;

        public Transform GetChild(int index) => CallEngine(children[index]);
        public bool IsChildOf(Transform other) => this == other || (parentTransform is { } && parentTransform.IsChildOf(other));
        public Vector3 TransformPoint(Vector3 point) => CallEngine(WorldMatrix.MultiplyPoint3x4(point));
        public void SetPositionAndRotation(Vector3 newPosition, Quaternion newRotation) => (position, rotation) = (newPosition, newRotation);

        public void SetParent(Transform newParent, bool worldPositionStays)
        {
            Vector3 worldPosition = position;
            Detach();
            parentTransform = newParent;
            newParent.children.Add(this);
            AddToAncestorSizes(subtreeSize);
            if (worldPositionStays) position = worldPosition;
        }

        internal static void SetPose<T>(ref T field, T value)
        {
            field = value;
            poseVersion++;
        }

        internal void Detach()
        {
            AddToAncestorSizes(-subtreeSize);
            if (parentTransform is { }) RemoveLast(parentTransform.children, this);
            else if (owner.rootScene.data != null) RemoveLast(owner.rootScene.data.Roots, owner);
            SetPose(ref parentTransform, null);
        }

        static void RemoveLast<T>(List<T> items, T item) => items.RemoveAt(items.LastIndexOf(item));

        Transform UpdateWorldPose()
        {
            if (cachedVersion == poseVersion) return this;
            cachedVersion = poseVersion;
            Matrix4x4 local = Matrix4x4.TRS(ownPosition, ownRotation, ownScale);
            cachedMatrix = parentTransform is null ? local : parentTransform.WorldMatrix * local;
            cachedRotation = parentTransform is null ? ownRotation : parentTransform.WorldRotation * ownRotation;
            return this;
        }

        void AddToAncestorSizes(int count)
        {
            for (Transform ancestor = parentTransform; ancestor is { }; ancestor = ancestor.parentTransform) ancestor.subtreeSize += count;
        }

        Vector3 InverseTransformPoint(Vector3 point)
        {
            Vector3 unrotated = Matrix4x4.TRS(default, Quaternion.Inverse(rotation), Vector3.one).MultiplyVector(point - position), scale = lossyScale;
            return new Vector3(unrotated.x / scale.x, unrotated.y / scale.y, unrotated.z / scale.z);
        }
    }

    public class MonoBehaviour : Component
    {
        readonly Dictionary<string, Action> handlers = new Dictionary<string, Action>();
        bool isEnabled = true;
        internal bool hasStarted;

        public bool enabled
        {
            get => CallEngine(isEnabled);
            set
            {
                isEnabled = value;
                UpdateEnabledState();
            }
        }

        public bool isActiveAndEnabled { get; private set; }

        internal void UpdateEnabledState()
        {
            if (isActiveAndEnabled == (isEnabled && owner.IsActiveInHierarchy)) return;
            isActiveAndEnabled = !isActiveAndEnabled;
            Dispatch(isActiveAndEnabled ? "OnEnable" : "OnDisable");
        }

        internal void Dispatch(string message)
        {
            // Edit mode sends no messages to a script that lacks ExecuteAlways.
            if (!Application.isPlaying) return;
            if (!handlers.TryGetValue(message, out Action handler)) handlers[message] = handler = Player.FindHandler(this, message);
            handler?.Invoke();
        }

        internal override void DestroyNow()
        {
            enabled = false;
            Dispatch("OnDestroy");
            base.DestroyNow();
        }
    }

    public enum PrimitiveType { Cube }
}
