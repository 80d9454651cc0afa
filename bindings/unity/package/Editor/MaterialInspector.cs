using System;
using UnityEditor;

namespace Sonotrace.Unity.Editor
{
    /// <summary>Disables the acoustic values while they show a preset's, because OnValidate would revert any edit.</summary>
    [CustomEditor(typeof(SonotraceMaterial))]
    [CanEditMultipleObjects]
    internal sealed class MaterialInspector : UnityEditor.Editor
    {
        private static readonly string[] CustomFields =
        {
            nameof(SonotraceMaterial.absorption), nameof(SonotraceMaterial.lossDb), nameof(SonotraceMaterial.scattering), nameof(SonotraceMaterial.thickness),
        };

        public override void OnInspectorGUI()
        {
            DependencyHelp.RequireLibrary();
            serializedObject.Update();
            SerializedProperty custom = serializedObject.FindProperty(nameof(SonotraceMaterial.custom));
            SerializedProperty property = serializedObject.GetIterator();
            for (bool entersChildren = true; property.NextVisible(entersChildren); entersChildren = false)
            {
                bool showsPreset = (!custom.boolValue || custom.hasMultipleDifferentValues) && Array.IndexOf(CustomFields, property.name) >= 0;
                using (new EditorGUI.DisabledScope(showsPreset || property.name == "m_Script")) EditorGUILayout.PropertyField(property, true);
            }
            serializedObject.ApplyModifiedProperties();
        }
    }
}
