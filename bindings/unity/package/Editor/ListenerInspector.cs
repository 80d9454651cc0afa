using UnityEditor;

namespace Sonotrace.Unity.Editor
{
    [CustomEditor(typeof(SonotraceListener))]
    [CanEditMultipleObjects]
    internal sealed class ListenerInspector : EndpointInspector
    {
        protected override void DrawLiveValues()
        {
            var listener = (SonotraceListener)target;
            SonoAmbience ambience = listener.Ambience;
            SonoReverb reverb = listener.Reverb;
            EditorGUILayout.LabelField("Outdoors", $"{ambience.OutdoorShare:0.00}");
            EditorGUILayout.LabelField("Ambience Volume", $"{ambience.Volume.Low:0.00}");
            EditorGUILayout.LabelField("Ambience Muffle", $"{ambience.Muffle:0.00}");
            EditorGUILayout.LabelField("Reverb Decay", $"{reverb.DecaySeconds.Mid:0.00} s");
            EditorGUILayout.LabelField("Reverb Wet", $"{reverb.WetDb:0} dB");
        }
    }
}
