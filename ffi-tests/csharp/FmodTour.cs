using System;
using Sonotrace;
using static Expect;
using static FmodMock;

static class FmodTour
{
    static void WithFmod(Action<Wall, IntPtr> play)
    {
        IntPtr system = stand_in_create_system();
        using var wall = new Wall();
        wall.Settle();
        SonoFmodDef def = SonoFmodDef.Default;
        def.StudioSystem = system;
        Refused(SonoResult.ErrorFmod, "fmodstudioL", () => wall.World.AttachFmod(def, "fmodstudioL"));
        wall.World.AttachFmod(def, "fmodstudio");
        play(wall, system);
        wall.World.DetachFmod();
        FMOD_Studio_System_Release(system);
        Equal(stand_in_errors(), 0);
    }

    [Test]
    static void ABoundEventIsRightBeforeItStarts() => WithFmod((wall, system) =>
    {
        IntPtr sound = stand_in_create_instance(system, "event:/Sound", -3, 0, -4);
        wall.Emitter.BindEvent(sound);
        FMOD_Studio_EventInstance_Start(sound);
        FMOD_Studio_System_Update(system);
        Equal(stand_in_first_heard(sound, "Occlusion"), 1f);
        Near(stand_in_first_heard(sound, "Permeation"), 0.5, 0.01);
        Equal(wall.World.FindFmodEmitter(sound), wall.Emitter);
    });

    [Test]
    static void ParameterValuesNeedNoFmod()
    {
        using var wall = new Wall();
        Span<float> values = stackalloc float[Sono.FmodOutputCount];
        Sono.GetFmodValues(wall.Settle(), null, null, values);
        Equal((values[(int)SonoFmodOutput.Occlusion], values[(int)SonoFmodOutput.ReverbWet]), (1f, -80f));
        Equal(Sono.NameOf(SonoFmodOutput.GainMid), "GainMid");
    }

    [Test]
    static void AOneShotBindsItself() => WithFmod((wall, system) =>
    {
        IntPtr sound = stand_in_play_one_shot(system, "event:/Sound", -3, 0, -4);
        wall.World.Commit(1f / 60);
        FMOD_Studio_System_Update(system);
        Equal(stand_in_first_heard(sound, "Occlusion"), 1f);
        var instances = new IntPtr[2];
        var emitters = new SonoEmitter[2];
        Equal(wall.World.GetFmodEvents(default, default), 1);
        Equal(wall.World.GetFmodEvents(instances, emitters), 1);
        Equal((instances[0], emitters[0]), (sound, wall.World.FindFmodEmitter(sound)));
    });

    [Test]
    static void AnOutputGoesToAnotherParameter() => WithFmod((wall, system) =>
    {
        stand_in_load_bank(system, "event event:/Own 3d 100\nparam Dämpfung 0 10 0\nparam Hidden 0 1 0");
        FMOD_Studio_System_Update(system);
        SonoFmodMapping stretched = SonoFmodMapping.For(SonoFmodOutput.Occlusion);
        stretched.FitParameter = true;
        wall.World.SetFmodMapping(SonoFmodOutput.Occlusion, stretched, "Dämpfung");
        IntPtr sound = stand_in_play_one_shot(system, "event:/Own", -3, 0, -4);
        wall.Emitter.BindEvent(sound);
        Equal(stand_in_value(sound, "Dämpfung"), 10f);

        wall.Emitter.SetFmodMapping(SonoFmodOutput.Occlusion, null, "Hidden");
        wall.Settle();
        Equal((stand_in_value(sound, "Dämpfung"), stand_in_value(sound, "Hidden")), (0f, 1f));

        wall.Emitter.SetFmodMapping(SonoFmodOutput.Occlusion, null, "Missing");
        wall.Settle();
        string logged = "";
        while (wall.World.TryPollLog(out _, out string message)) logged += message;
        True(logged.Contains("Missing") && logged.Contains("event:/Own"), $"\"{logged}\" naming the parameter and the event");
    });
}
