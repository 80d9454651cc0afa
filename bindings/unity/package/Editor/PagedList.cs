using System;
using System.Collections.Generic;
using UnityEditor;
using UnityEngine;

namespace Sonotrace.Unity.Editor
{
    /// <summary>A scrolling list that lays out one page at a time, because IMGUI has no virtualisation.</summary>
    internal sealed class PagedList
    {
        private const int RowsPerPage = 100;

        private Vector2 scrollPosition;
        private int pageNumber = 1;

        public void Draw<T>(List<T> rows, Action<T> drawRow)
        {
            int pageCount = Math.Max((rows.Count + RowsPerPage - 1) / RowsPerPage, 1);
            pageNumber = Math.Min(pageNumber, pageCount);
            if (pageCount > 1) pageNumber = EditorGUILayout.IntSlider("Page", pageNumber, 1, pageCount);
            scrollPosition = EditorGUILayout.BeginScrollView(scrollPosition);
            for (int i = (pageNumber - 1) * RowsPerPage; i < Math.Min(pageNumber * RowsPerPage, rows.Count); i++) drawRow(rows[i]);
            EditorGUILayout.EndScrollView();
        }
    }
}
