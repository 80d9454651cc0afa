using System.Linq;
using UnityEngine;
using static TestScene;

enum LevelLayout { Roots, OneRoot, Prefabs }

/// <summary>Builds large levels for tests and benchmarks.</summary>
static class LevelBuilder
{
    const float SpacingMetres = 2;
    const int ColumnCount = 250;

    /// <summary>A grid of cubes from x = 100, in an order that is unrelated to their positions.</summary>
    /// <param name="count">It must not be a multiple of 7,919.</param>
    /// <param name="layout">A prefab has three transforms, with its collider and its renderer on separate children.</param>
    /// <param name="parent">The parent of the level's root.</param>
    public static BoxCollider[] CreateGrid(int count, LevelLayout layout, Component parent = null)
    {
        Transform root = layout == LevelLayout.Roots ? null : Create<Transform>(default, parent);
        return Enumerable.Range(0, count).Select(index =>
        {
            int cell = (int)(index * 7919L % count);
            Vector3 position = V(100 + cell % ColumnCount * SpacingMetres, 0, cell / ColumnCount * SpacingMetres);
            if (layout != LevelLayout.Prefabs) return CreateBox(position, Vector3.one, root);
            Transform prefab = Create<Transform>(position, root);
            Create<MeshRenderer>(default, prefab);
            return Create<BoxCollider>(default, prefab);
        }).ToArray();
    }
}
