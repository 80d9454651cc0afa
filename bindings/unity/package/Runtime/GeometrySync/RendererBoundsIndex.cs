using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>A uniform grid of mesh renderers' bounds. It is updated incrementally as the scenes are traversed.</summary>
    internal sealed class RendererBoundsIndex
    {
        private const float CellSizeMetres = 8, MarginMetres = 0.25f;
        /// <summary>The bounds of a sky, an ocean or a landscape contain everything, so they are not indexed.</summary>
        private const float MaxDiagonalMetres = 100;
        private const int PruneStepsPerFrame = 64;

        private readonly Dictionary<MeshRenderer, Entry> entries = new Dictionary<MeshRenderer, Entry>();
        private readonly Dictionary<Vector3Int, List<Entry>> cells = new Dictionary<Vector3Int, List<Entry>>();
        /// <summary>Reused, so that a moving renderer allocates nothing.</summary>
        private readonly Stack<List<Entry>> unusedCells = new Stack<List<Entry>>();
        private readonly RoundRobinQueue<Entry> pruneQueue;

        public RendererBoundsIndex() => pruneQueue = new RoundRobinQueue<Entry>(PruneEntry);

        /// <summary>Increases whenever a query that returned false might return true.</summary>
        public int Version { get; private set; }

        /// <summary>Tests the renderer's current bounds, not the indexed ones.</summary>
        public static bool IsRenderedAt(Renderer renderer, Vector3 point, float maxDiagonalMetres = MaxDiagonalMetres)
        {
            if (!renderer.enabled) return false;
            Bounds bounds = renderer.bounds;
            return bounds.size.magnitude <= maxDiagonalMetres && IsWithinMargin(bounds.min, bounds.max, point);
        }

        /// <summary>Inserts or updates <paramref name="renderer"/>. Returns true if it was not indexed.</summary>
        public bool Update(MeshRenderer renderer)
        {
            if (!renderer.enabled || !renderer.gameObject.activeInHierarchy) return false;
            Bounds bounds = renderer.bounds;
            Vector3 min = bounds.min, max = bounds.max;
            // Negated to reject NaN.
            if (!(bounds.size.magnitude <= MaxDiagonalMetres && min.magnitude <= Sono.MaxCoordinate)) return false;
            bool isNew = !entries.TryGetValue(renderer, out Entry entry);
            if (isNew)
            {
                entries[renderer] = entry = new Entry { Renderer = renderer };
                pruneQueue.Add(entry);
            }
            else if (entry.Min.Equals(min) && entry.Max.Equals(max)) return false;
            else SetCellMembership(entry, isMember: false);
            entry.Min = min;
            entry.Max = max;
            SetCellMembership(entry, isMember: true);
            Version++;
            return isNew;
        }

        public void Prune(in TimeBudget budget) => pruneQueue.Visit(PruneStepsPerFrame, budget);

        /// <summary>A dynamic body that passes through a static collider is not that collider's visual mesh.</summary>
        public bool HasRendererAt(Vector3 point, bool includeDynamicBodies)
        {
            if (!cells.TryGetValue(GetCellCoordinates(point), out List<Entry> cell)) return false;
            foreach (Entry entry in cell)
            {
                if (!IsWithinMargin(entry.Min, entry.Max, point)) continue;
                MeshRenderer renderer = entry.Renderer;
                if (renderer == null || !renderer.gameObject.activeInHierarchy || !IsRenderedAt(renderer, point)) continue;
                if (includeDynamicBodies) return true;
                Rigidbody body = renderer.GetComponentInParent<Rigidbody>(false);
                if (body == null || body.isKinematic) return true;
            }
            return false;
        }

        /// <summary>Bounds.Contains is a native call.</summary>
        private static bool IsWithinMargin(in Vector3 min, in Vector3 max, in Vector3 point) =>
            point.x >= min.x - MarginMetres && point.x <= max.x + MarginMetres &&
            point.y >= min.y - MarginMetres && point.y <= max.y + MarginMetres &&
            point.z >= min.z - MarginMetres && point.z <= max.z + MarginMetres;

        /// <summary>The half-cell offset keeps objects on the plane y = 0 from spanning two layers of cells.</summary>
        private static Vector3Int GetCellCoordinates(Vector3 point, float offset = 0) => Vector3Int.FloorToInt(new Vector3(
            (point.x + offset) / CellSizeMetres, (point.y + offset) / CellSizeMetres + 0.5f, (point.z + offset) / CellSizeMetres));

        private VisitResult PruneEntry(Entry entry)
        {
            if (entry.Renderer != null) return VisitResult.Unchanged;
            entries.Remove(entry.Renderer);
            SetCellMembership(entry, isMember: false);
            return VisitResult.Remove;
        }

        private void SetCellMembership(Entry entry, bool isMember)
        {
            Vector3Int min = GetCellCoordinates(entry.Min, -MarginMetres), max = GetCellCoordinates(entry.Max, MarginMetres);
            for (int x = min.x; x <= max.x; x++)
            for (int y = min.y; y <= max.y; y++)
            for (int z = min.z; z <= max.z; z++)
            {
                var coordinates = new Vector3Int(x, y, z);
                if (!cells.TryGetValue(coordinates, out List<Entry> cell))
                    cells[coordinates] = cell = unusedCells.Count > 0 ? unusedCells.Pop() : new List<Entry>();
                if (isMember) cell.Add(entry);
                else cell.Remove(entry);
                if (cell.Count > 0) continue;
                cells.Remove(coordinates);
                unusedCells.Push(cell);
            }
        }

        private sealed class Entry
        {
            public MeshRenderer Renderer;
            public Vector3 Min, Max;
        }
    }
}
