using System;
using System.Collections.Generic;
using System.Linq;
using FMODUnity;
using Sonotrace;
using Sonotrace.Unity;
using UnityEngine;
using static Expect;

/// <summary>Each test is one play session in an empty scene, and must leave no message, leak or failed FMOD call.</summary>
static class TestScene
{
    public static readonly EventReference TestEvent = new EventReference { Path = "event:/Sound" };
    public static readonly Vector3 LeftPosition = V(-3, 0, -4), RightPosition = V(3, 0, -4);

    public static SonoWorld World => Simulation.Current.World;

    static int Main(string[] arguments)
    {
#if UNITY_EDITOR
        Player.InvokeMethodsWith<UnityEditor.InitializeOnLoadMethodAttribute>();
#endif
        return Harness.Run(arguments, RunPlaySession);
    }

    public static void RunPlaySession(Action test)
    {
        long errors = FmodMock.stand_in_errors();
        Player.LogMessages.Clear();
        Player.Labels.Clear();
        Player.Lines.Clear();
        GuiInput.Pending.Clear();
        Player.EnterPlayMode();
        try
        {
            test();
        }
        finally
        {
            Player.Quit();
        }
        Equal(string.Join("\n", Player.LogMessages), "", "the console");
        Equal(FmodMock.stand_in_errors(), errors, "FMOD's count of errors");
        True(Simulation.Current == null && !TerrainCallbacks.HasHandlers, "nothing being left running");
        Equal(Unity.Collections.NativeArray<Vector3>.liveCount + Unity.Collections.NativeArray<int>.liveCount, 0, "the count of leaked native arrays");
    }

    public static Vector3 V(float x, float y, float z) => new Vector3(x, y, z);

    /// <summary>The position is relative to the parent.</summary>
    public static T Create<T>(Vector3 position = default, Component parent = null, Action<T> configure = null) where T : Component, new()
    {
        var created = new GameObject(typeof(T).Name);
        created.SetActive(false);
        if (parent != null) created.transform.SetParent(parent.transform, false);
        created.transform.localPosition = position;
        T component = created.GetComponent<T>() ?? created.AddComponent<T>();
        configure?.Invoke(component);
        created.SetActive(true);
        return component;
    }

    public static T Add<T>(this Component to) where T : Component, new() => to.gameObject.AddComponent<T>();

    public static T WithRenderer<T>(this T collider) where T : Component => collider.Add<MeshRenderer>().GetComponent<T>();

    public static SonotraceWorld CreateWorld(Action<SonotraceWorld> configure = null) => Create<SonotraceWorld>(configure: world =>
    {
        // A busy machine must not fail a test.
        world.waitForLevelSeconds = 60;
        configure?.Invoke(world);
    });

    public static BoxCollider CreateBox(Vector3 position, Vector3 size, Component parent = null) =>
        Create<BoxCollider>(position, parent, box => box.transform.localScale = size).WithRenderer();

    /// <summary>The wall is between Left and Right, and ends at z = 0.</summary>
    public static BoxCollider CreateWall() => CreateBox(V(0, 0, -25), V(0.2f, 100, 50));

    /// <summary>Two quads in the plane x = 0, one from y = -1 to 0 and one from 0 to 1, each a submesh.</summary>
    public static Mesh CreateQuadMesh()
    {
        var mesh = new Mesh { name = "Sheet", baseVertex = 1, subMeshes = new[] { new[] { 0, 1, 3, 0, 3, 2 }, new[] { 2, 3, 5, 2, 5, 4 } } };
        mesh.SetVertices(new List<Vector3> { V(0, 0, 0), V(0, -1, -1), V(0, -1, 1), V(0, 0, -1), V(0, 0, 1), V(0, 1, -1), V(0, 1, 1) });
        return mesh;
    }

    /// <summary>The walls on a segment, after the world has converged.</summary>
    public static SonoWall[] TraceWalls(Vector3 from, Vector3 to)
    {
        (SonoListenerDef listenerDef, SonoEmitterDef emitterDef) = (SonoListenerDef.Default, SonoEmitterDef.Default);
        (listenerDef.Position, listenerDef.Rays) = (from.ToSono(), emitterDef.Rays);
        (emitterDef.Position, emitterDef.Settings.CalculateObstruction) = (to.ToSono(), false);
        using SonoListener listener = World.CreateListener(listenerDef);
        using SonoEmitter emitter = World.CreateEmitter(emitterDef);
        True(World.Settle(60_000));
        var walls = new SonoWall[16];
        return walls.Take((int)emitter.Explain(listener, default, walls).WallCount).ToArray();
    }

    /// <summary>One digit for each z: the number of walls on a line along X that passes through a unit cube there.</summary>
    public static string CountWallsAtEach(params float[] zs) => string.Concat(zs.Select(z => CountWallsAt(z + 0.1f, 0.2f)));

    public static BoxCollider CreateCube(float z, Component parent = null) => CreateBox(V(0, 0, z), Vector3.one, parent);

    public static Material CreateRenderMaterial(string name) => new Material(null) { name = name };

    public static int CountWallsAt(float z, float y = 0) => TraceWalls(V(-9, y, z), V(9, y, z)).Length;

    /// <summary>Runs a frame, and returns an event's parameter value after the world has converged.</summary>
    public static float GetConvergedValue(IntPtr sound, string parameter = "Occlusion")
    {
        Player.RunFrames();
        True(World.Settle(60_000));
        return FmodMock.stand_in_value(sound, parameter);
    }

    /// <summary>Runs the frame in which the latest event starts, and returns the parameter value of its first sample.</summary>
    public static float GetInitialValue(string parameter = "Occlusion")
    {
        Player.RunFrames();
        return FmodMock.stand_in_first_heard(RuntimeManager.LastInstance.handle, parameter);
    }

    public static void ExpectLogMessage(string part)
    {
        Equal(Player.LogMessages.Count, 1, $"the count of messages ({string.Join("; ", Player.LogMessages)})");
        True(Player.LogMessages[0].Contains(part), $"\"{Player.LogMessages[0]}\" naming {part}");
        Player.LogMessages.Clear();
    }
}
