using UnityEditor;
using UnityEngine;

namespace Sonotrace.Unity.Editor
{
    /// <summary>Shows missing dependencies and the running world's statistics above the settings.</summary>
    [CustomEditor(typeof(SonotraceWorld))]
    internal sealed class WorldInspector : UnityEditor.Editor
    {
        public override bool RequiresConstantRepaint() => Simulation.Current != null;

        public override void OnInspectorGUI()
        {
            DependencyHelp.RequireLibrary();
            bool hasFmod = DependencyHelp.RequireFmod();
            if (Simulation.Current != null) DrawStatistics(hasFmod);
            if (GUILayout.Button("Show Geometry")) EditorApplication.ExecuteMenuItem(EditorMenus.Geometry);
            if (hasFmod && GUILayout.Button("Check FMOD Events")) EditorApplication.ExecuteMenuItem(EditorMenus.EventCheck);
            DrawDefaultInspector();
        }

        private static void DrawStatistics(bool hasFmod)
        {
            SonoStats stats = Simulation.Current.World.GetStats();
            EditorGUILayout.HelpBox(
                $"Geometry: {stats.Geometries}, listeners: {stats.Listeners}, sounds: {stats.Emitters}\n" +
                $"Colliders awaiting import: {Simulation.Current.PendingColliderCount}\n" +
                (stats.Building ? $"Building {stats.TrianglesBuilding} triangles" : $"Last update: {stats.UpdateMs:0.00} ms"),
                MessageType.None);
            if (hasFmod && stats.Emitters == 0)
                EditorGUILayout.HelpBox("No 3D event with a Sonotrace parameter, such as Occlusion, is playing.", MessageType.Info);
        }
    }
}
