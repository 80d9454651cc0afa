// Immediate-mode GUI. Each control appends its text to Player.Labels, and takes its input from GuiInput.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEngine
{
    /// <summary>The user's input, by control label. Each entry is consumed by the next matching control.</summary>
    static class GuiInput
    {
        public static readonly Dictionary<string, object> Pending = new Dictionary<string, object>();
        public static bool HasChanged;

        public static T Read<T>(string label, T currentValue)
        {
            if (!Pending.Remove(label, out object value)) return currentValue;
            HasChanged = true;
            return (T)value;
        }
    }

    public enum EventType { Repaint, Layout }
    public sealed class GUIStyle { }
    public sealed class GUILayoutOption { }

    public sealed class Event
    {
        public static Event current { get; } = new Event();
        public EventType type { get; set; }
    }

    public static class GUILayout
    {
        public static void Label(string text) => Player.Labels.Add(text);
        public static GUILayoutOption Width(float width) => new GUILayoutOption();
        public static int Toolbar(int selected, string[] texts) => Array.IndexOf(texts, GuiInput.Read(nameof(Toolbar), texts[selected]));
        public static bool Button(string text) => GuiInput.Read(text, false);

        public static bool Button(string text, GUIStyle style, params GUILayoutOption[] options)
        {
            Label(text);
            return Button(text);
        }
    }
}

#if UNITY_EDITOR
namespace UnityEditor
{
    public enum MessageType { None, Info, Warning }
    public sealed class CanEditMultipleObjects : Attribute { }
    public static class Selection { public static GameObject activeGameObject { get; set; } }
    public static class EditorStyles { public static readonly GUIStyle label = new GUIStyle(), boldLabel = label, wordWrappedLabel = label; }

    public class CustomEditor : Attribute
    {
        internal readonly Type inspectedType;
        public CustomEditor(Type inspectedType) => this.inspectedType = inspectedType;
    }

    public static class Handles
    {
        internal static readonly List<(Vector3 Centre, Vector3 Size, Color Colour)> Cubes = new List<(Vector3, Vector3, Color)>();
        public static Color color { get; set; }
        public static void Label(Vector3 position, string text) => Player.Labels.Add(text);
        public static void DrawWireCube(Vector3 center, Vector3 size) => Cubes.Add((center, size, color));
    }

    public static class EditorGUI
    {
        internal static bool isDisabled;
        public static void BeginChangeCheck() => GuiInput.HasChanged = false;
        public static bool EndChangeCheck() => GuiInput.HasChanged;

        public struct DisabledScope : IDisposable
        {
            public DisabledScope(bool disabled) => isDisabled = disabled;
            public void Dispose() => isDisabled = false;
        }
    }

    public static class EditorGUILayout
    {
        public static void HelpBox(string message, MessageType type) => Player.Labels.Add(message);
        public static void LabelField(string label, GUIStyle style = null) => Player.Labels.Add(label);
        public static void LabelField(string label, string label2) => Player.Labels.Add($"{label}: {label2}");
        public static void PropertyField(SerializedProperty property, bool includeChildren) =>
            Player.Labels.Add(EditorGUI.isDisabled ? $"{property.name} (disabled)" : property.name);
        public static string TextField(string label, string text) => GuiInput.Read(label, text);
        public static bool Toggle(string label, bool value) => GuiInput.Read(label, value);
        public static int IntSlider(string label, int value, int leftValue, int rightValue) => Mathf.Clamp(GuiInput.Read(label, value), leftValue, rightValue);
        public static Vector2 BeginScrollView(Vector2 scrollPosition) => scrollPosition;
        public static void EndScrollView() { }
        public static void BeginHorizontal() { }
        public static void EndHorizontal() { }
        public static void Space() { }
    }

    public class SerializedObject
    {
        internal Object target;
        public bool isEditingMultipleObjects => false;
        public void Update() { }
        public bool ApplyModifiedProperties() => false;
        public SerializedProperty GetIterator() => new SerializedProperty(target);

        public SerializedProperty FindProperty(string propertyPath)
        {
            SerializedProperty property = GetIterator();
            while (property.NextVisible(true))
                if (property.name == propertyPath) return property;
            return null;
        }
    }

    /// <summary>Iterates over the top-level fields, starting with the script reference.</summary>
    public class SerializedProperty
    {
        readonly Object target;
        readonly FieldInfo[] fields;
        int index = -1;

        internal SerializedProperty(Object target) => (this.target, fields) = (target, target.GetType().GetFields());

        public string name => index == 0 ? "m_Script" : fields[index - 1].Name;
        public bool boolValue => (bool)fields[index - 1].GetValue(target);
        public bool hasMultipleDifferentValues => false;

        public bool NextVisible(bool enterChildren) =>
            index < 0 && !enterChildren ? throw new InvalidOperationException("the first call must enter children") : ++index <= fields.Length;
    }

    public class Editor : ScriptableObject
    {
        public Object target => serializedObject.target;
        public SerializedObject serializedObject { get; } = new SerializedObject();
        public virtual bool RequiresConstantRepaint() => false;
        public virtual void OnInspectorGUI() { }
        public bool DrawDefaultInspector() => false;

        public static Editor CreateEditor(Object targetObject)
        {
            Type editorType = Player.FindTypes().Single(type => type.GetCustomAttribute<CustomEditor>()?.inspectedType == targetObject.GetType());
            var editor = (Editor)Activator.CreateInstance(editorType);
            editor.serializedObject.target = targetObject;
            return editor;
        }
    }

    public class EditorWindow : ScriptableObject
    {
        public static EditorWindow focusedWindow { get; private set; }

        public static T GetWindow<T>(string title) where T : EditorWindow
        {
            focusedWindow = Activator.CreateInstance<T>();
            Player.FindHandler(focusedWindow, "OnEnable")?.Invoke();
            return (T)focusedWindow;
        }

        public void Close() => Player.FindHandler(this, "OnDisable")?.Invoke();
    }

    public class SceneView : EditorWindow
    {
        public static event Action<SceneView> duringSceneGui;
        public Vector3 pivot { get; set; }
        public static void RepaintAll() { }
        internal void Draw() => duringSceneGui?.Invoke(this);
    }
}
#endif
