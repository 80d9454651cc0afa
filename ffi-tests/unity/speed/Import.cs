using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using FMODUnity;
using Sonotrace.Unity;
using UnityEngine;
using static TestScene;

/// <summary>Times geometry import in the main thread's CPU time, with the real library and the mock engine, at 60 frames a second.</summary>
static class ImportBenchmark
{
    const int ColliderCount = 50_000, NearbyCount = 200, ThreadCpuClockId = 3;

    static void Main()
    {
        Clock.ReadSeconds = ReadThreadSeconds;
        // The first run compiles the code.
        RunPlaySession(() => MeasureLevel(LevelLayout.Prefabs, 2_000, _ => { }));
        foreach (LevelLayout layout in Enum.GetValues(typeof(LevelLayout))) RunPlaySession(() => MeasureLevel(layout, ColliderCount, Console.WriteLine));
    }

    [DllImport("libc")]
    static extern unsafe int clock_gettime(int clockId, long* timespec);

    static unsafe double ReadThreadSeconds()
    {
        long* timespec = stackalloc long[2];
        clock_gettime(ThreadCpuClockId, timespec);
        return timespec[0] + timespec[1] * 1e-9;
    }

    static double TimeFrame()
    {
        double start = Clock.Seconds;
        Player.RunFrames();
        return (Clock.Seconds - start) * 1000;
    }

    static void MeasureLevel(LevelLayout layout, int colliderCount, Action<string> print)
    {
        BoxCollider[] walls = Enumerable.Range(0, 8).Select(i => CreateCube(i)).ToArray();
        for (int i = 0; i < NearbyCount; i++) CreateBox(V(3, 5, 0), Vector3.one * 0.1f);
        Create<StudioListener>(V(3, 0, 0));
        CreateWorld();
        Player.RunFrames(2);
        // This also caches the mocks' world matrices and bounds, which Unity computes in native code.
        foreach (BoxCollider collider in LevelBuilder.CreateGrid(colliderCount, layout))
        foreach (Transform transform in (layout == LevelLayout.Prefabs ? collider.transform.parent : collider.transform).GetComponentsInChildren<Transform>(true))
            _ = transform.position;
        Physics.OverlapSphereNonAlloc(default, 0, Array.Empty<Collider>(), 0, QueryTriggerInteraction.Ignore);
        GC.Collect();

        var frameTimes = new List<double>();
        int totalCount = colliderCount + NearbyCount + walls.Length;
        long firstCallCount = Clock.EngineCallCount;
        int discoveryFrameCount = 0;
        while (World.GetStats().Geometries < totalCount)
        {
            if (World.GetStats().Geometries + Simulation.Current.PendingColliderCount < totalCount) discoveryFrameCount++;
            frameTimes.Add(TimeFrame());
        }
        print($"{layout}: {colliderCount} colliders found in {discoveryFrameCount / 60.0:0.00} s and imported in {frameTimes.Count / 60.0:0.00} s; per frame, median " +
              $"{frameTimes.OrderBy(ms => ms).ElementAt(frameTimes.Count / 2):0.0} ms and maximum {frameTimes.Max():0.0} ms; per collider, " +
              $"{frameTimes.Sum() * 1000 / colliderCount:0.0} µs and {(Clock.EngineCallCount - firstCallCount) / colliderCount} engine calls");

        World.Settle(60_000);
        double idleMs = Enumerable.Range(0, 121).Select(_ => TimeFrame()).OrderBy(ms => ms).ElementAt(60);
        int maxRemovalFrames = 0;
        for (int i = 0; i < walls.Length; i++)
        {
            Player.RunFrames(i);
            uint geometryCount = World.GetStats().Geometries;
            UnityEngine.Object.Destroy(walls[i].gameObject);
            int frameCount = 0;
            for (; World.GetStats().Geometries == geometryCount; frameCount++) Player.RunFrames();
            maxRemovalFrames = Math.Max(maxRemovalFrames, frameCount);
        }
        print($"  idle frame: median {idleMs:0.00} ms; a destroyed nearby wall is gone in at most {maxRemovalFrames} frames ({maxRemovalFrames / 60.0:0.000} s)");
    }
}
