#if UNITY_EDITOR
using System.Collections.Generic;
using UnityEngine;

namespace FMODUnity
{
    public class EventManager : MonoBehaviour
    {
        public static List<EditorEventRef> Events { get; } = new List<EditorEventRef>();
    }

    public class EditorEventRef : ScriptableObject
    {
        public string Path;
        public bool Is3D;
        public List<EditorParamRef> Parameters;
    }

    public class EditorParamRef : ScriptableObject
    {
        public string Name;
        public float Min, Max;
        public bool IsGlobal;
    }
}
#endif
