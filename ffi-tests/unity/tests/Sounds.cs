using System;
using System.Linq;
using FMOD.Studio;
using FMODUnity;
using Sonotrace;
using Sonotrace.Unity;
using UnityEngine;
using static Expect;
using static TestScene;

static class Sounds
{
    sealed class PlaysOnStart : MonoBehaviour
    {
        void Start() => RuntimeManager.PlayOneShot(TestEvent, transform.position);
    }

    static StudioListener CreateWorldAndListener(Action<SonotraceWorld> configure = null)
    {
        CreateWorld(configure);
        StudioListener listener = Create<StudioListener>(RightPosition);
        Player.RunFrames();
        return listener;
    }

    static IntPtr PlayAttached(Component to)
    {
        RuntimeManager.PlayOneShotAttached(TestEvent, to.gameObject);
        return RuntimeManager.LastInstance.handle;
    }

    [Test]
    static void OneComponentIsEnoughFromTheFirstSampleOfTheFirstFrame()
    {
        BoxCollider wall = CreateWall();
        Create<StudioListener>(RightPosition);
        Create<PlaysOnStart>(LeftPosition);
        CreateWorld();
        Equal(GetInitialValue(), 1f);
        True(GetInitialValue("GainHigh") < GetInitialValue("GainLow") && GetInitialValue("GainLow") < -6, "the wall attenuating the high band most");
        EventInstance sound = RuntimeManager.LastInstance;
        wall.transform.position = V(0, 0, -50);
        Equal(GetConvergedValue(sound.handle), 0f);
        sound.stop(STOP_MODE.IMMEDIATE);
        Player.RunFrames(3);
        Equal((World.GetStats().Emitters, Simulation.Current.Emitters.Count), (0u, 0));
    }

    [Test]
    static void AOneShotStartedLateInAFrameHasItsInitialValues()
    {
        CreateWall();
        CreateWorldAndListener();
        RuntimeManager.PlayOneShot(TestEvent, LeftPosition);
        Equal(GetInitialValue(), 1f);
        RuntimeManager.PlayOneShot(TestEvent, V(1, 0, -4));
        Equal(GetInitialValue(), 0f);
    }

    [Test]
    static void AnObjectOccludesOtherSoundsButNotItsOwn()
    {
        Transform machine = Create<Transform>(LeftPosition);
        BoxCollider body = CreateBox(default, Vector3.one * 2, machine);
        Transform speaker = Create<Transform>(V(0, 0.5f, 0), machine);
        CreateWorldAndListener();
        foreach (Component source in new Component[] { body, machine, speaker })
        {
            IntPtr sound = PlayAttached(source);
            Equal((GetInitialValue(), GetConvergedValue(sound)), (0f, 0f));
        }
        RuntimeManager.PlayOneShot(TestEvent, machine.position);
        Equal(GetInitialValue(), 0f);
        RuntimeManager.PlayOneShot(TestEvent, V(-4.5f, 0, -4));
        Equal(GetInitialValue(), 1f);
    }

    [Test]
    static void ASoundOnTheFarSideOfItsOwnWallStaysBehindIt()
    {
        Transform level = Create<Transform>();
        CreateWall().transform.SetParent(level, true);
        CreateWorldAndListener();
        Vector3 justInside = V(-0.09f, 0, -4);
        RuntimeManager.PlayOneShot(TestEvent, justInside);
        Equal(GetInitialValue(), 1f);
        PlayAttached(Create<Transform>(justInside, level));
        Equal(GetInitialValue(), 1f);
    }

    [Test]
    static void AListenerIgnoresItsEnclosingVehicle()
    {
        Rigidbody car = Create<Rigidbody>(RightPosition);
        CreateBox(default, V(2, 2, 4), car);
        CreateBox(V(-1.5f, 0, 0), V(0.5f, 2, 4), car);
        StudioListener listener = CreateWorldAndListener();
        RuntimeManager.PlayOneShot(TestEvent, LeftPosition);
        Equal(GetInitialValue(), 0f);
        listener.transform.position = V(6, 0, -4);
        Equal(GetConvergedValue(RuntimeManager.LastInstance.handle), 1f);
    }

    [Test]
    static void AnEmitterConfiguresItsObjectsEventsWhileEnabled()
    {
        CreateWall().gameObject.layer = 8;
        CreateWorldAndListener();
        SonotraceEmitter emitter = Create<SonotraceEmitter>(LeftPosition, configure: component => component.layers = ~(1 << 8));
        Equal(emitter.Propagation.Gain.Mid, 1f);
        IntPtr sound = PlayAttached(emitter);
        Equal((GetInitialValue(), GetConvergedValue(sound), World.FindFmodEmitter(sound), World.GetStats().Emitters), (0f, 0f, emitter.Handle, 1u));
        emitter.enabled = false;
        Equal((GetConvergedValue(sound), emitter.Handle.IsNull), (1f, true));
        emitter.enabled = true;
        Equal(GetConvergedValue(sound), 0f);

        (emitter.layers, emitter.settings.occlusionQuality) = (~0, SonoQuality.Medium);
        emitter.parameters = new[] { new ParameterMapping { output = SonoFmodOutput.Occlusion, to = new Vector2(0, 0.5f) } };
        emitter.Apply();
        Equal((GetConvergedValue(sound), emitter.Propagation.LinesCast), (0.5f, 4u));
        emitter.transform.position = V(1, 0, -4);
        Equal(GetConvergedValue(sound), 0f);
    }

    [Test]
    static void BindingsSurviveTheRemovalOfOtherEventsAndObjects()
    {
        CreateWorldAndListener();
        SonotraceEmitter[] emitters = Enumerable.Range(0, 5).Select(i => Create<SonotraceEmitter>(V(i, 0, 0))).ToArray();
        EventInstance[] sounds = emitters.Take(4).Select(emitter => new EventInstance(PlayAttached(emitter))).ToArray();
        Player.RunFrames();
        sounds[0].stop(STOP_MODE.IMMEDIATE);
        UnityEngine.Object.DestroyImmediate(emitters[1].gameObject);
        RuntimeManager.AttachInstanceToGameObject(sounds[3], emitters[4].transform);
        IntPtr late = PlayAttached(emitters[0]);
        Player.RunFrames(8);
        Equal(World.FindFmodEmitter(sounds[2].handle), emitters[2].Handle);
        Equal(World.FindFmodEmitter(sounds[3].handle), emitters[4].Handle);
        Equal(World.FindFmodEmitter(late), emitters[0].Handle);
        True(!World.FindFmodEmitter(sounds[1].handle).IsNull, "the event of the destroyed object binding itself");
    }

    [Test]
    static void AnEmitterBindsAnEventBeforeItStarts()
    {
        CreateWall();
        CreateWorldAndListener();
        EventInstance sound = RuntimeManager.CreateInstance(TestEvent);
        True(Create<SonotraceEmitter>(LeftPosition).Bind(sound.handle));
        Equal(FmodMock.stand_in_value(sound.handle, "Occlusion"), 1f);
    }

    [Test]
    static void AnEventWithNoPositionIsNeutral()
    {
        CreateWorldAndListener();
        RuntimeManager.CreateInstance(TestEvent).start();
        Equal(GetInitialValue(), 0f);
    }

    [Test]
    static void TheWorldRenamesAParameterForEveryEvent()
    {
        CreateWall();
        CreateWorldAndListener(world => world.parameters = new[] { new ParameterMapping { parameter = " Muffle ", fitParameter = true } });
        FmodMock.stand_in_load_bank(RuntimeManager.StudioSystem.handle, "event event:/Old 3d 50\nparam Muffle 0 100 0");
        Player.RunFrames(2);
        RuntimeManager.PlayOneShot(new EventReference { Path = "event:/Old" }, LeftPosition);
        Equal(GetInitialValue("Muffle"), 100f);
        Player.LogMessages.RemoveAll(line => line.Contains("Muffle"));
    }

    [Test]
    static void AListenerComponentReplacesFmodsListeners()
    {
        CreateWall();
        CreateWorldAndListener();
        IntPtr sound = PlayAttached(Create<Transform>(LeftPosition));
        Equal(GetConvergedValue(sound), 1f);
        SonotraceListener character = Create<SonotraceListener>(V(-1, 0, -4));
        Equal((GetConvergedValue(sound), Simulation.Current.Listeners.Single()), (0f, character.Handle));
        True(character.Ambience.OutdoorShare > 0.9 && character.Reverb.Ready);
        character.gameObject.SetActive(false);
        Equal(GetConvergedValue(sound), 1f);
    }

    [Test]
    static void InSplitScreenTheLessOccludedListenerIsUsed()
    {
        CreateWall();
        CreateWorldAndListener();
        Create<StudioListener>(V(-1, 0, -4));
        SonotraceEmitter emitter = Create<SonotraceEmitter>(LeftPosition);
        Equal((GetConvergedValue(PlayAttached(emitter)), emitter.Propagation.Occlusion, Simulation.Current.Listeners.Count), (0f, 0f, 2));
    }

    [Test]
    static void AnAttachedEventHasAnApparentPositionAndTracksItsObject()
    {
        Vector3 GetEventPosition()
        {
            GetConvergedValue(RuntimeManager.LastInstance.handle);
            Player.RunFrames();
            RuntimeManager.LastInstance.get3DAttributes(out FMOD.ATTRIBUTES_3D attributes);
            return V(attributes.position.x, attributes.position.y, attributes.position.z);
        }

        CreateBox(V(0, 0, -25), V(0.01f, 100, 50));
        CreateWorldAndListener(world => world.fmod.apparentPosition = true);
        Transform source = Create<Transform>(LeftPosition);
        PlayAttached(source);
        // 10 m from the listener, towards the wall's edge.
        Near((GetEventPosition() - V(-3, 0, 4)).magnitude, 0, 0.15);
        source.position = V(1, 0, -4);
        Near((GetEventPosition() - source.position).magnitude, 0, 0.01);
        RuntimeManager.DetachInstanceFromGameObject(RuntimeManager.LastInstance);
        source.position = V(2, 0, 9);
        Near((GetEventPosition() - V(1, 0, -4)).magnitude, 0, 0.01);
    }

    [Test]
    static void GizmosShowTheLinesThePathAndTheWall()
    {
        CreateWall().gameObject.name = "Garden wall";
        CreateWorldAndListener(world => world.drawGizmos = true);
        GetConvergedValue(PlayAttached(Create<Transform>(LeftPosition)));
        Player.Broadcast("OnDrawGizmos");
        Equal(Player.Lines.Count(line => Math.Abs(line.To.x - 0.1f) < 0.001f && line.To.z < -3), 8, "the count of lines that stop at the wall");
        True(Player.Lines.Any(line => line.From == RightPosition && Math.Abs(line.To.z) < 0.1f), "a path running to the wall's edge");
#if UNITY_EDITOR
        True(Player.Labels.Single().Contains("occlusion 1.00") && Player.Labels[0].Contains("Garden wall: "), Player.Labels[0]);
#endif
    }

    [Test]
    static void PointsAreDrawnOnTheWallThatASoundReaches()
    {
        CreateWall();
        CreateWorldAndListener();
        SonotracePoints points = Create<SonotracePoints>();
        IntPtr sound = PlayAttached(Create<Transform>(V(2, 0, -20)));
        GetConvergedValue(sound);
        Player.RunFrames();
        True(points.Count > 40 && points.Count <= 64, $"under half of the rays meeting the wall ({points.Count})");
        True(Player.DrawnMesh.vertices.All(corner => corner.x > 0.1f && corner.x < 0.13f), "every corner lying on the wall");
        points.enabled = false;
        Equal(World.FindFmodEmitter(sound).GetRays().VisualisationRayCount, 0u);
        points.enabled = true;
        RuntimeManager.LastInstance.stop(STOP_MODE.IMMEDIATE);
        Player.RunFrames(3);
        Equal((points.Count, Player.DrawnMesh), (0, null));
    }

    [Test]
    static void AFrameAllocatesNothing()
    {
        BoxCollider wall = CreateWall();
        Create<MeshCollider>(V(9, 0, 0)).sharedMesh = CreateQuadMesh();
        Create<CapsuleCollider>(V(9, 0, 3)).WithRenderer().Add<Rigidbody>();
        Create<BoxCollider>(V(9, 0, 6)).isTrigger = true;
        StudioListener listener = CreateWorldAndListener(world => world.fmod.apparentPosition = true);
        SonotraceEmitter component = Create<SonotraceEmitter>(LeftPosition);
        component.Add<SonotracePoints>();
        GetConvergedValue(PlayAttached(component));
        Transform[] sources = Enumerable.Range(0, 100).Select(i => Create<Transform>(V(-3, i * 0.1f, -4))).ToArray();
        foreach (Transform source in sources) PlayAttached(source);
        GetConvergedValue(RuntimeManager.LastInstance.handle);
        NoGarbage(frame =>
        {
            Vector3 step = V(0, 0, frame % 100 < 50 ? 0.02f : -0.02f);
            wall.transform.position += step;
            listener.transform.position += step;
            component.transform.position -= step;
            sources[frame % 100].position += step;
            Player.RunFrames();
            True(component.Propagation.Occlusion >= 0);
        });
    }

    [Test]
    static void AnEventThatStartsOnEnteringItsMaxDistanceHasItsInitialValues()
    {
        CreateWall();
        StudioListener listener = CreateWorldAndListener();
        listener.transform.position = V(40, 0, -4);
        StudioEventEmitter emitter = Create<StudioEventEmitter>(LeftPosition);
        emitter.EventReference = TestEvent;
        emitter.OverrideMaxDistance = 20;
        emitter.Play();
        Player.RunFrames();
        True(!emitter.EventInstance.isValid(), "no instance playing out of range");
        listener.transform.position = RightPosition;
        Equal(GetInitialValue(), 1f);
    }

    [Test]
    static void ApparentPositionsKeepTheVelocityOfARigidbody2D()
    {
        CreateWorldAndListener(world => world.fmod.apparentPosition = true);
        Rigidbody2D body = Create<Rigidbody2D>(LeftPosition);
        body.velocity = new Vector2(7, -2);
        EventInstance instance = RuntimeManager.CreateInstance(TestEvent);
        RuntimeManager.AttachInstanceToGameObject(instance, body.transform, body);
        instance.start();
        GetConvergedValue(instance.handle);
        instance.get3DAttributes(out FMOD.ATTRIBUTES_3D attributes);
        Equal((attributes.velocity.x, attributes.velocity.y), (7f, -2f));
    }

    [Test]
    static void EveryStageHasAProfilerMarker()
    {
        Unity.Profiling.ProfilerMarker.SampledNames.Clear();
        CreateWorldAndListener();
        Player.RunFrames();
        Equal(string.Join(" ", Unity.Profiling.ProfilerMarker.SampledNames.OrderBy(name => name)).Replace("Sonotrace.", ""),
            "Commit ImportColliders ImportLevel PollColliders ScanScenes UpdateEndpoints UpdateFmod WaitForLevel");
        Equal(Unity.Profiling.ProfilerMarker.openSampleCount, 0);
    }
}
