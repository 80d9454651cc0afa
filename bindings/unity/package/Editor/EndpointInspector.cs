using UnityEditor;

namespace Sonotrace.Unity.Editor
{
    /// <summary>Shows an emitter's or a listener's live values above its settings.</summary>
    internal abstract class EndpointInspector : UnityEditor.Editor
    {
        public override bool RequiresConstantRepaint() => Simulation.Current != null;

        public override void OnInspectorGUI()
        {
            if (Simulation.Current != null && !serializedObject.isEditingMultipleObjects && ((SonotraceSource)target).isActiveAndEnabled)
            {
                DrawLiveValues();
                EditorGUILayout.Space();
            }
            DrawDefaultInspector();
        }

        /// <summary>It must draw the same rows whatever the values: IMGUI lays out and repaints in separate passes.</summary>
        protected abstract void DrawLiveValues();
    }
}
