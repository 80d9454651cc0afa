using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine.SceneManagement;

namespace UnityEngine
{
    /// <summary>The player loop, by which the tests drive the mocks. Unity has no such class.</summary>
    static class Player
    {
        internal static readonly List<Object> PendingDestruction = new List<Object>();
        internal static readonly HashSet<Collider> Colliders = new HashSet<Collider>();
        internal static readonly List<Scene> Scenes = new List<Scene>();
        static readonly List<MonoBehaviour> Scripts = new List<MonoBehaviour>(), Running = new List<MonoBehaviour>();
        internal static Scene PersistentScene;

        public static readonly List<string> LogMessages = new List<string>(), Labels = new List<string>();
        public static readonly List<(Vector3 From, Vector3 To)> Lines = new List<(Vector3, Vector3)>();
        public static Mesh DrawnMesh;
        public static Scene ActiveScene;

        public static string PackagePath => Environment.GetEnvironmentVariable("SONO_UNITY_PACKAGE");

        /// <summary>As with domain reload disabled: static fields keep their values from the previous play session.</summary>
        public static void EnterPlayMode()
        {
            CreateScenes();
            InvokeMethodsWith<RuntimeInitializeOnLoadMethodAttribute>();
        }

        public static void CreateScenes()
        {
            Application.isPlaying = true;
            Time.deltaTime = 1f / 60;
            PersistentScene = new Scene { data = new Scene.Data() };
            LoadScene();
        }

        public static void Quit()
        {
            Application.RaiseQuitting();
            foreach (Scene scene in Scenes.Append(PersistentScene).ToArray()) UnloadScene(scene);
            Application.isPlaying = false;
        }

        public static Scene LoadScene()
        {
            Scenes.Add(new Scene { data = new Scene.Data() });
            return ActiveScene = Scenes.Last();
        }

        public static void UnloadScene(Scene scene)
        {
            scene.data.IsLoaded = false;
            Scenes.Remove(scene);
            foreach (GameObject root in Enumerable.Reverse(scene.GetRootGameObjects())) Object.DestroyImmediate(root);
        }

        public static void RunFrames(int count = 1)
        {
            for (int frame = 0; frame < count; frame++)
            {
                Time.time += Time.deltaTime;
                DrawnMesh = null;
                Broadcast("Start");
                Broadcast("Update");
                Broadcast("LateUpdate");
                for (int i = 0; i < PendingDestruction.Count; i++) Object.DestroyImmediate(PendingDestruction[i]);
                PendingDestruction.Clear();
            }
        }

        public static void Broadcast(string message)
        {
            Running.Clear();
            foreach (MonoBehaviour script in Scripts) Running.Add(script);
            foreach (MonoBehaviour script in Running)
            {
                if (!script.isActiveAndEnabled || (message == "Start" && script.hasStarted)) continue;
                script.hasStarted |= message == "Start";
                script.Dispatch(message);
            }
        }

        /// <summary>The types of the test program and of the package's assemblies in its directory.</summary>
        public static IEnumerable<Type> FindTypes() => System.IO.Directory.GetFiles(AppDomain.CurrentDomain.BaseDirectory, "Sonotrace*.dll")
            .Select(Assembly.LoadFrom).Append(typeof(Player).Assembly).Distinct()
            .SelectMany(assembly => assembly.GetTypes());

        public static IEnumerable<MethodInfo> FindStaticMethods() => FindTypes().SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.NonPublic));

        public static void InvokeMethodsWith<TAttribute>()
        {
            foreach (MethodInfo method in FindStaticMethods().Where(method => method.IsDefined(typeof(TAttribute)))) method.Invoke(null, null);
        }

        public static Action FindHandler(Object receiver, string message) =>
            receiver.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic) is { } method
                ? (Action)Delegate.CreateDelegate(typeof(Action), receiver, method)
                : null;

        internal static void Register(Component component)
        {
            static int GetOrder(MonoBehaviour script) => script.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0;
            if (component is Collider collider) Colliders.Add(collider);
            if (component is MonoBehaviour script) Scripts.Insert(Scripts.FindLastIndex(other => GetOrder(other) <= GetOrder(script)) + 1, script);
        }

        internal static void Unregister(Component component)
        {
            if (component is Collider collider) Colliders.Remove(collider);
            if (component is MonoBehaviour script) Scripts.Remove(script);
        }
    }

    public static class Application
    {
        public static bool isPlaying { get; internal set; }
        public static event Action quitting;
        internal static void RaiseQuitting() => quitting?.Invoke();
    }

    public static class Debug
    {
        public static void Log(object message) { }
        public static void LogWarning(object message, Object context = null) => Player.LogMessages.Add($"warning: {message}");
        public static void LogError(object message, Object context = null) => Player.LogMessages.Add($"error: {message}");
    }

    public static class Gizmos
    {
        public static Color color { get; set; }
        public static void DrawLine(Vector3 from, Vector3 to) => Player.Lines.Add((from, to));
        public static void DrawWireSphere(Vector3 centre, float radius) { }
    }

    public enum RuntimeInitializeLoadType { SubsystemRegistration }
    public class RuntimeInitializeOnLoadMethodAttribute : Attribute { public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType when) { } }
    public class DefaultExecutionOrder : Attribute
    {
        public readonly int order;
        public DefaultExecutionOrder(int order) => this.order = order;
    }

    public class AddComponentMenu : Attribute { public AddComponentMenu(string path) { } }
    public class CreateAssetMenuAttribute : Attribute { public string menuName, fileName; }
    public class DisallowMultipleComponent : Attribute { }

    public class HelpURLAttribute : Attribute
    {
        public HelpURLAttribute(string url) => URL = url;
        public string URL { get; }
    }

    public class HeaderAttribute : Attribute { public HeaderAttribute(string text) { } }
    public class MinAttribute : Attribute { public MinAttribute(float min) { } }
    public class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public class RequireComponent : Attribute { public RequireComponent(Type type) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
}

namespace UnityEngine.Scripting
{
    public class AlwaysLinkAssemblyAttribute : Attribute { }
}

namespace AOT
{
    public class MonoPInvokeCallbackAttribute : Attribute { public MonoPInvokeCallbackAttribute(Type type) { } }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        internal Data data;

        public bool isLoaded => data.IsLoaded;
        public int rootCount => data.Roots.Count;
        public GameObject[] GetRootGameObjects() => data.Roots.ToArray();
        public void GetRootGameObjects(List<GameObject> roots)
        {
            if (!isLoaded) throw new ArgumentException("The scene is invalid.");
            roots.Clear();
            foreach (GameObject root in data.Roots) roots.Add(root);
            Clock.EngineCallCount += roots.Count;
        }

        public static bool operator ==(Scene a, Scene b) => a.data == b.data;
        public static bool operator !=(Scene a, Scene b) => a.data != b.data;
        public override bool Equals(object other) => other is Scene scene && scene == this;
        public override int GetHashCode() => data.GetHashCode();

        internal sealed class Data
        {
            public readonly List<GameObject> Roots = new List<GameObject>();
            public bool IsLoaded = true;
        }
    }

    public static class SceneManager
    {
        public static int sceneCount => Player.Scenes.Count;
        public static Scene GetSceneAt(int index) => Player.Scenes[index];
        public static void MoveGameObjectToScene(GameObject root, Scene scene)
        {
            root.transform.Detach();
            (root.rootScene = scene).data.Roots.Add(root);
        }
    }
}
