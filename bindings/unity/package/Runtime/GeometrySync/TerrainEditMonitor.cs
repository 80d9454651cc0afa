using System;
using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>Reports edits of terrain heights and holes. It is rate-limited, because each rebuilds the whole terrain.</summary>
    internal sealed class TerrainEditMonitor : IDisposable
    {
        private const float MinIntervalSeconds = 0.25f;

        private readonly Action<TerrainCollider> onEdited;
        private readonly HashSet<Terrain> editedTerrains = new HashSet<Terrain>();
        private float secondsSinceReport;

        public TerrainEditMonitor(Action<TerrainCollider> onEdited)
        {
            this.onEdited = onEdited;
            TerrainCallbacks.heightmapChanged += OnHeightmapChanged;
            TerrainCallbacks.textureChanged += OnTextureChanged;
        }

        public void Dispose()
        {
            TerrainCallbacks.heightmapChanged -= OnHeightmapChanged;
            TerrainCallbacks.textureChanged -= OnTextureChanged;
        }

        public void Update()
        {
            secondsSinceReport += Time.unscaledDeltaTime;
            if (editedTerrains.Count == 0 || secondsSinceReport < MinIntervalSeconds) return;
            foreach (Terrain terrain in editedTerrains)
                if (terrain != null && terrain.TryGetComponent(out TerrainCollider collider)) onEdited(collider);
            editedTerrains.Clear();
            secondsSinceReport = 0;
        }

        private void OnHeightmapChanged(Terrain terrain, RectInt region, bool isSynched) => editedTerrains.Add(terrain);

        private void OnTextureChanged(Terrain terrain, string textureName, RectInt region, bool isSynched)
        {
            if (textureName == TerrainData.HolesTextureName) editedTerrains.Add(terrain);
        }
    }
}
