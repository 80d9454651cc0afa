using UnityEditor;

namespace Sonotrace.Unity.Editor
{
    [CustomEditor(typeof(SonotraceEmitter))]
    [CanEditMultipleObjects]
    internal sealed class EmitterInspector : EndpointInspector
    {
        protected override void DrawLiveValues()
        {
            SonoPropagation propagation = ((SonotraceEmitter)target).Propagation;
            EditorGUILayout.LabelField("Status", propagation.Status.ToString());
            EditorGUILayout.LabelField("Occlusion", $"{propagation.Occlusion:0.00}");
            EditorGUILayout.LabelField("Obstruction", $"{propagation.Obstruction:0.00}");
            EditorGUILayout.LabelField("Permeation", $"{propagation.Permeation:0.00}");
            EditorGUILayout.LabelField("Gain (Low / Mid / High)", PropagationText.FormatGain(propagation.Gain));
            EditorGUILayout.LabelField("Transmission Loss (Mid)", $"{propagation.WallLossDb.Mid:0} dB");
            EditorGUILayout.LabelField("Distance", $"{propagation.Distance:0.0} m");
            EditorGUILayout.LabelField("Path", PropagationText.FormatPath(propagation));
        }
    }
}
