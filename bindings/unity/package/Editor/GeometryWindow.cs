using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using Row = Sonotrace.Unity.Editor.GeometryReport.Row;

namespace Sonotrace.Unity.Editor
{
    /// <summary>Lists what blocks sound and what is excluded, and outlines both in the Scene view.</summary>
    internal sealed class GeometryWindow : EditorWindow
    {
        private const int MaxOutlineCount = 1000, MaxLabelCount = 20;
        /// <summary>The nearest rows are selected again when the Scene view's pivot has moved this far.</summary>
        private const float PivotToleranceMetres = 2;

        private static readonly Color IncludedColour = new Color(0.34f, 0.71f, 0.91f), ExcludedColour = new Color(0.9f, 0.62f, 0);
        private static readonly string[] FilterNames = { "All", "Included", "Excluded" };

        private readonly PagedList pagedList = new PagedList();
        private List<Row> allRows, filteredRows, nearestRows;
        private Vector3 nearestRowsPivot;
        private string searchText = "", summary;
        private int filterIndex;

        [MenuItem(EditorMenus.Geometry)]
        private static void Open() => GetWindow<GeometryWindow>("Sonotrace Geometry");

        private void OnEnable()
        {
            SceneView.duringSceneGui += DrawOutlines;
            EditorApplication.playModeStateChanged += OnPlayModeStateChanged;
        }

        private void OnDisable()
        {
            SceneView.duringSceneGui -= DrawOutlines;
            EditorApplication.playModeStateChanged -= OnPlayModeStateChanged;
        }

        private void OnPlayModeStateChanged(PlayModeStateChange change) => allRows = null;

        private void OnGUI()
        {
            if (!DependencyHelp.RequireLibrary()) return;
            if (GUILayout.Button("Refresh") || allRows == null) RefreshRows();
            EditorGUI.BeginChangeCheck();
            filterIndex = GUILayout.Toolbar(filterIndex, FilterNames);
            searchText = EditorGUILayout.TextField("Search", searchText);
            if (EditorGUI.EndChangeCheck()) FilterRows();
            EditorGUILayout.HelpBox(summary, MessageType.None);
            pagedList.Draw(filteredRows, DrawRow);
        }

        private void RefreshRows()
        {
            allRows = GeometryReport.Create();
            int includedCount = allRows.Count(row => row.IsIncluded);
            IEnumerable<string> reasonCounts = allRows.Where(row => !row.IsIncluded)
                .GroupBy(row => row.Description)
                .OrderByDescending(group => group.Count())
                .Select(group => $"\n{group.Count()} × {group.Key}");
            summary = $"{includedCount} included, {allRows.Count - includedCount} excluded{string.Concat(reasonCounts)}";
            FilterRows();
        }

        private void FilterRows()
        {
            bool MatchesSearch(string text) => text.IndexOf(searchText, StringComparison.OrdinalIgnoreCase) >= 0;
            filteredRows = allRows.FindAll(row =>
                (filterIndex == 0 || row.IsIncluded == (filterIndex == 1)) && (MatchesSearch(row.Name) || MatchesSearch(row.Description)));
            nearestRows = null;
            SceneView.RepaintAll();
        }

        private static void DrawRow(Row row)
        {
            EditorGUILayout.BeginHorizontal();
            if (GUILayout.Button(row.Name, EditorStyles.label, GUILayout.Width(260)) && row.Component != null) Selection.activeGameObject = row.Component.gameObject;
            EditorGUILayout.LabelField(row.IsIncluded ? row.Description : $"Excluded: {row.Description}");
            EditorGUILayout.EndHorizontal();
        }

        private void DrawOutlines(SceneView view)
        {
            if (allRows == null || Event.current.type != EventType.Repaint) return;
            if (nearestRows == null || (view.pivot - nearestRowsPivot).magnitude > PivotToleranceMetres)
            {
                nearestRowsPivot = view.pivot;
                nearestRows = filteredRows.OrderBy(row => (row.Bounds.center - nearestRowsPivot).magnitude).Take(MaxOutlineCount).ToList();
            }
            Color previousColour = Handles.color;
            for (int i = 0; i < nearestRows.Count; i++)
            {
                Row row = nearestRows[i];
                if (row.Component == null) continue;
                Handles.color = row.IsIncluded ? IncludedColour : ExcludedColour;
                Handles.DrawWireCube(row.Bounds.center, row.Bounds.size);
                if (i < MaxLabelCount) Handles.Label(row.Bounds.center, row.Description);
            }
            Handles.color = previousColour;
        }
    }
}
