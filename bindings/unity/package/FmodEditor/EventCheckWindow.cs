using System;
using System.Collections.Generic;
using System.Linq;
using FMODUnity;
using UnityEditor;
using UnityEngine;

namespace Sonotrace.Unity.Editor
{
    /// <summary>Lists the 3D events of FMOD's banks that lack Sonotrace's parameters or have them with other ranges.</summary>
    internal sealed class EventCheckWindow : EditorWindow
    {
        private readonly PagedList pagedList = new PagedList();
        [NonSerialized] private List<EventCheck> checks;
        private bool showsAll;

        [MenuItem(EditorMenus.EventCheck)]
        private static void Open() => GetWindow<EventCheckWindow>("Sonotrace Events");

        private static List<EventCheck> CheckEvents()
        {
            SonotraceWorld world = EditorScenes.FindWorld();
            ParameterMapping[] mappings = world is null ? Array.Empty<ParameterMapping>() : world.parameters;
            return EventManager.Events.Where(fmodEvent => fmodEvent.Is3D)
                .Select(fmodEvent => new EventCheck(fmodEvent, mappings))
                .OrderBy(check => check.Path, StringComparer.Ordinal)
                .ToList();
        }

        private void OnGUI()
        {
            if (!DependencyHelp.RequireLibrary()) return;
            if (GUILayout.Button("Refresh") || checks == null) checks = CheckEvents();
            if (checks.Count == 0)
            {
                EditorGUILayout.HelpBox("FMOD's banks contain no 3D event. Build the banks, and set their path in FMOD > Edit Settings.", MessageType.Info);
                return;
            }
            List<EventCheck> failedChecks = checks.FindAll(check => check.NeedsAttention);
            EditorGUILayout.HelpBox(
                $"{failedChecks.Count} of {checks.Count} 3D events are not driven or have an incorrect parameter. " +
                "In FMOD Studio, Scripts > Sonotrace > Prepare Selected Events adds the parameters.",
                failedChecks.Count > 0 ? MessageType.Warning : MessageType.Info);
            showsAll = EditorGUILayout.Toggle("Show All Events", showsAll);
            pagedList.Draw(showsAll ? checks : failedChecks, check =>
            {
                EditorGUILayout.LabelField(check.Path, EditorStyles.boldLabel);
                EditorGUILayout.LabelField(check.Describe(), EditorStyles.wordWrappedLabel);
            });
        }
    }
}
