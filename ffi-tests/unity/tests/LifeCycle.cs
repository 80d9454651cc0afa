using System;
using System.Linq;
using FMODUnity;
using Sonotrace;
using Sonotrace.Unity;
using UnityEngine;
using UnityEngine.SceneManagement;
using static Expect;
using static TestScene;

static class LifeCycle
{
    static IntPtr PlayOccludedEvent()
    {
        CreateWall();
        Create<StudioListener>(RightPosition);
        RuntimeManager.PlayOneShot(TestEvent, LeftPosition);
        Equal(GetInitialValue(), 1f);
        return RuntimeManager.LastInstance.handle;
    }

    [Test]
    static void TheInspectorsDefaultsAreTheLibrarys()
    {
        SonotraceWorld world = CreateWorld();
        Equal(World.GetDef().BudgetMs, SonoWorldDef.Default.BudgetMs);
        Equal(world.sounds.Over(default).MovementTolerance, SonoEmitterDef.Default.Settings.MovementTolerance);
        Equal(world.listenerRays.Over(default).ReverbRayCount, SonoListenerDef.Default.Rays.ReverbRayCount);
    }

    [Test]
    static void DisablingTheWorldResetsParametersAndJoinsThreads()
    {
        SonotraceEmitter early = Create<SonotraceEmitter>(LeftPosition);
        SonotraceWorld world = CreateWorld();
        IntPtr sound = PlayOccludedEvent();
        world.enabled = false;
        NoThreads();
        Player.RunFrames();
        Equal((FmodMock.stand_in_value(sound, "Occlusion"), early.Handle.IsNull, early.Bind(sound)), (0f, true, false));
        world.enabled = true;
        Equal((GetConvergedValue(sound), early.Propagation.Occlusion), (1f, 1f));
    }

    [Test]
    static void KeepAcrossScenesControlsTheWorldsLifetime()
    {
        Scene menu = Player.ActiveScene;
        CreateWorld();
        Player.RunFrames();
        SonoWorld first = World;
        Player.UnloadScene(menu);
        Scene level = Player.LoadScene();
        PlayOccludedEvent();

        CreateWorld(world => (world.keepAcrossScenes, world.world.lossScale, world.world.threads) = (false, 0.5f, 2));
        Equal((World, World.GetDef().LossScale), (first, 0.5f));
        Player.UnloadScene(level);
        Equal(Simulation.Current, null);
    }

    [Test]
    static void OfTwoWorldsTheLaterGivesTheSettings()
    {
        CreateWorld(world => world.world.lossScale = 0.25f);
        SonotraceWorld later = CreateWorld(world =>
        {
            (world.outdoorsBeyond, world.ambienceFormula.useCurves) = (new Bounds(default, Vector3.one * 50), true);
            world.ambienceFormula.occlusion = world.ambienceFormula.permeation = AnimationCurve.Linear(0, 0, 1, 0.2f);
        });
        SonotraceListener listener = Create<SonotraceListener>();
        Player.RunFrames();
        Near(listener.Ambience.Volume.Low, 0.4, 0.01);
        Equal((World.GetDef().LossScale, World.GetDef().Trails.BoundsMax.X), (1f, 25.0));
        later.enabled = false;
        Equal(World.GetDef().LossScale, 0.25f);
    }

    [Test]
    static void FmodMayInitialiseLateAndIsNeverInitialisedByThePackage()
    {
        CreateWorld();
        CreateWall();
        Player.RunFrames(3);
        True(!RuntimeManager.IsInitialized);
        PlayOccludedEvent();
    }

    [Test]
    static void AnInvalidSettingIsLoggedOnceAndCanBeCorrected()
    {
        SonotraceWorld world = CreateWorld(settings => settings.world.budgetMs = -1);
        ExpectLogMessage("SonotraceWorld: def.budget_ms");
        world.world.budgetMs = 2;
        world.Apply();
        SonotraceEmitter emitter = Create<SonotraceEmitter>(LeftPosition, configure: component => component.settings.occlusionSpread = -1);
        PlayOccludedEvent();
        Player.RunFrames(3);
        ExpectLogMessage("SonotraceEmitter: settings.occlusion_spread");
        emitter.transform.position = V(1e12f, 0, 0);
        Player.RunFrames(3);
        ExpectLogMessage("position");
    }

    [Test]
    static void TwentyPlaysWithNoDomainReloadLeaveNoThread()
    {
        Player.Quit();
        for (int play = 0; play < 20; play++)
            RunPlaySession(() =>
            {
                CreateWorld();
                PlayOccludedEvent();
            });
        NoThreads();
        Player.EnterPlayMode();
    }

#if UNITY_EDITOR
    [Test]
    static void FmodIsDetachedBeforePlayModeEnds()
    {
        CreateWorld();
        PlayOccludedEvent();
        UnityEditor.EditorApplication.Raise(UnityEditor.PlayModeStateChange.ExitingPlayMode);
        NoThreads();
        CreateWorld();
        Equal(Simulation.Current, null);
    }

    [Test]
    static void TwentyScriptReloadsDuringPlayLeaveNoThread()
    {
        for (int reload = 0; reload < 20; reload++)
        {
            AppDomain domain = AppDomain.CreateDomain("scripts");
            domain.DoCallBack(() =>
            {
                // After a reload, components are enabled and then only the editor's attributes are called.
                Player.CreateScenes();
                CreateWorld();
                Player.InvokeMethodsWith<UnityEditor.InitializeOnLoadMethodAttribute>();
                PlayOccludedEvent();
                UnityEditor.AssemblyReloadEvents.Raise();
                NoThreads();
                FmodMock.FMOD_Studio_System_Release(RuntimeManager.StudioSystem.handle);
            });
            AppDomain.Unload(domain);
        }
        NoThreads();
    }

    [Test]
    static void ABuildStoresUnreadableAndBatchedMeshes()
    {
        Application.isPlaying = false;
        Mesh inScene = CreateQuadMesh(), inPrefab = CreateQuadMesh(), batched = CreateQuadMesh(), onlyDrawn = CreateQuadMesh();
        inScene.isReadable = inPrefab.isReadable = batched.isReadable = onlyDrawn.isReadable = false;
        UnityEditor.EditorUtility.dependencies = new[] { Create<MeshCollider>(configure: mesh => mesh.sharedMesh = inPrefab) };
        Scene scene = Player.LoadScene();
        foreach (Mesh mesh in new[] { inScene, inScene, CreateQuadMesh() }) Create<MeshCollider>().sharedMesh = mesh;
        Create<MeshFilter>().sharedMesh = onlyDrawn;
        MeshFilter filter = Create<MeshFilter>(configure: created => (created.sharedMesh, created.gameObject.isStatic) = (batched, true));
        filter.Add<SonotraceGeometry>().source = SonotraceGeometry.Source.RenderMeshes;

        var builder = (UnityEditor.Build.IProcessSceneWithReport)Activator.CreateInstance(Type.GetType("Sonotrace.Unity.Editor.MeshStoreBuilder, Sonotrace.Editor"));
        True(builder.callbackOrder < 0, "running before static batching");
        builder.OnProcessScene(scene, null);
        MonoBehaviour store = scene.GetRootGameObjects().Last().GetComponent<MonoBehaviour>();
        object ReadField(object of, string name) => of.GetType().GetField(name).GetValue(of);
        True(((Mesh[])ReadField(store, "meshes")).SequenceEqual(new[] { inPrefab, inScene, batched }));
        Equal(((int[])ReadField(((object[])ReadField(store, "copies"))[0], "indices")).Length, 12);
        Equal((((MeshFilter[])ReadField(store, "filters")).Single(), ((Mesh[])ReadField(store, "filterMeshes")).Single()), (filter, batched));
    }
#endif
}
