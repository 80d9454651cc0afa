// These tests read the simulation's internal state, so they run in the player's single assembly.
#if !UNITY_EDITOR
using System;
using System.Linq;
using FMODUnity;
using Sonotrace.Unity;
using UnityEngine;
using UnityEngine.SceneManagement;
using static Expect;
using static LevelBuilder;
using static TestScene;
using Object = UnityEngine.Object;

/// <summary>Latencies are in frames of game time, and costs are on the mocks' simulated clock, so none depends on the machine.</summary>
static class Streaming
{
    /// <summary>After the deadline, each stage may still make up to 16 steps.</summary>
    const double BudgetOverrunSeconds = 0.0005;

    static readonly Action<Collider>[] Removals =
    {
        wall => Object.Destroy(wall.gameObject),
        wall => Object.Destroy(wall),
        wall => wall.gameObject.SetActive(false),
        wall => wall.enabled = false,
        wall => wall.transform.position += V(0, 500, 0),
    };

    static SonotraceWorld StartLevel(Action<SonotraceWorld> configure = null)
    {
        Create<StudioListener>(V(3, 0, 0));
        SonotraceWorld world = CreateWorld(configure);
        Player.RunFrames(2);
        return world;
    }

    static bool IsImported(Component component) => Simulation.Current.Geometry.FindTracked(component)?.IsActive ?? false;

    /// <summary>Runs the frames that fit in <paramref name="seconds"/>, and checks that each keeps to the budget.</summary>
    static void RunFor(double seconds, Action afterFrame = null)
    {
        for (int frame = 0; frame < (int)(seconds / Time.deltaTime + 1e-3); frame++)
        {
            double start = Clock.Seconds;
            Player.RunFrames();
            double frameSeconds = Clock.Seconds - start;
            True(frameSeconds <= Simulation.Current.Settings.gather.budgetMs / 1000 + BudgetOverrunSeconds, $"a frame of {frameSeconds} s being within the budget");
            afterFrame?.Invoke();
        }
    }

    [Test]
    static void ANearbyWallIsGoneWithin100MillisecondsAtAnyFrameRate()
    {
        int[] frameRates = { 30, 60, 144 };
        // The walls are in the middle of the polling order, and their neighbours overflow a buffer of 512 colliders.
        CreateGrid(10_000, LevelLayout.OneRoot);
        for (int i = 0; i < 700; i++) CreateBox(V(3, 5, 0), Vector3.one * 0.1f);
        float GetZ(int index) => index * 0.5f - 4;
        BoxCollider[] walls = Enumerable.Range(0, frameRates.Length * Removals.Length).Select(i => CreateBox(V(0, 0, GetZ(i)), V(0.2f, 1, 0.4f))).ToArray();
        CreateGrid(10_000, LevelLayout.OneRoot);
        StartLevel();
        for (int i = 0; i < walls.Length; i++)
        {
            Time.deltaTime = 1f / frameRates[i / Removals.Length];
            Player.RunFrames(7);
            Equal(CountWallsAtEach(GetZ(i)), "1");
            Removals[i % Removals.Length](walls[i]);
            RunFor(0.1);
            Equal(CountWallsAtEach(GetZ(i)), "0", $"the wall count after removal {i}");
        }
    }

    [Test]
    static void ANearbyRenderMeshIsGoneWithin100Milliseconds()
    {
        CreateGrid(10_000, LevelLayout.OneRoot);
        SonotraceGeometry root = Create<SonotraceGeometry>(configure: geometry => geometry.source = SonotraceGeometry.Source.RenderMeshes);
        MeshFilter[] walls = Enumerable.Range(0, 3).Select(i => Create<MeshFilter>(V(0, 0, 3 * i), root, filter => filter.sharedMesh = CreateQuadMesh()).WithRenderer()).ToArray();
        StartLevel();
        RunFor(0.6);
        for (int i = 0; i < walls.Length; i++)
        {
            Equal(CountWallsAtEach(3 * i), "1");
            Object.Destroy(walls[i].gameObject);
            RunFor(0.1);
            Equal(CountWallsAtEach(3 * i), "0");
        }
    }

    [Test]
    static void ADistantWallIsGoneWithin600Milliseconds()
    {
        BoxCollider[] walls = CreateGrid(20_000, LevelLayout.OneRoot);
        StartLevel();
        Object.Destroy(walls[5_000].gameObject);
        walls[15_000].enabled = false;
        RunFor(0.6);
        Equal((World.GetStats().Geometries, IsImported(walls[15_000])), (19_999u, false));
    }

    [Test]
    static void FiftyThousandInstantiatedPrefabsAreImportedWithinOneSecondNearestFirst()
    {
        StartLevel();
        BoxCollider[] colliders = CreateGrid(50_000, LevelLayout.Prefabs);
        // In order of distance from the listener. Consecutive samples are more than 30 m apart.
        BoxCollider[] samples = colliders.OrderBy(collider => (collider.transform.position - V(3, 0, 0)).magnitude)
            .Where((_, index) => index % 10_000 == 9_999).ToArray();
        var importFrames = new int[samples.Length];
        RunFor(1, () =>
        {
            for (int i = 0; i < samples.Length; i++) importFrames[i] += IsImported(samples[i]) ? 0 : 1;
        });
        Equal((World.GetStats().Geometries, Simulation.Current.PendingColliderCount), (50_000u, 0));
        True(importFrames.Zip(importFrames.Skip(1), (nearer, further) => nearer < further).All(isOrdered => isOrdered),
            $"the import frames {string.Join(", ", importFrames)} ascending");
    }

    [Test]
    static void LevelsAreImportedWithinOneSecondHoweverTheyAppear()
    {
        Transform streamingRoot = Create<Transform>();
        BoxCollider[] existing = CreateGrid(20_000, LevelLayout.OneRoot, streamingRoot);
        Transform inactive = Create<Transform>(V(0, 10, 0), streamingRoot);
        CreateGrid(5_000, LevelLayout.Prefabs, inactive);
        inactive.gameObject.SetActive(false);
        StartLevel();
        uint expectedCount = (uint)existing.Length;
        Action[] additions =
        {
            () => inactive.gameObject.SetActive(true),
            () => CreateGrid(5_000, LevelLayout.OneRoot, streamingRoot),
            () => CreateGrid(5_000, LevelLayout.Roots),
            () => CreateGrid(5_000, LevelLayout.Prefabs, Create<SonotraceGeometry>()),
        };
        foreach (Action add in additions)
        {
            add();
            RunFor(1);
            Equal(World.GetStats().Geometries, expectedCount += 5_000);
        }
    }

    [Test]
    static void AnAdditiveSceneLoadsAndUnloadsWithinASmallBudget()
    {
        StartLevel(world => world.gather.budgetMs = 1);
        Scene scene = Player.LoadScene();
        CreateGrid(10_000, LevelLayout.OneRoot);
        RunFor(1);
        Equal(World.GetStats().Geometries, 10_000u);
        Player.UnloadScene(scene);
        RunFor(0.5);
        Equal(World.GetStats().Geometries, 0u);
    }

    [Test]
    static void AZeroBudgetStillMakesProgress()
    {
        StartLevel(world => world.gather.budgetMs = 0);
        CreateGrid(50, LevelLayout.Prefabs);
        RunFor(2);
        Equal(World.GetStats().Geometries, 50u);
    }

    [Test]
    static void SpawningInvisibleCollidersInALargeHierarchyCostsLittle()
    {
        Transform root = CreateGrid(20_000, LevelLayout.Prefabs)[0].transform.root;
        StartLevel();
        double start = Clock.Seconds;
        RunFor(1, () => Create<BoxCollider>(V(0, 50, 0), root));
        // Reading every renderer's bounds once would take 2 ms.
        True(Clock.Seconds - start < 60 * 0.001, $"{Clock.Seconds - start} s being under 1 ms per frame");
        Equal(World.GetStats().Geometries, 20_000u);
    }

    [Test]
    static void ALevelThatIsReplacedByOneOfEqualSizeIsFound()
    {
        Transform root = Create<Transform>(V(-100, 0, 0));
        Transform level = CreateGrid(10_000, LevelLayout.OneRoot, root)[0].transform.parent;
        StartLevel();
        Object.DestroyImmediate(level.gameObject);
        BoxCollider[] replacement = CreateGrid(10_000, LevelLayout.OneRoot, root);
        RunFor(1);
        Equal((replacement.Count(IsImported), World.GetStats().Geometries), (10_000, 10_000u));
    }
}
#endif
