using System;
using System.Runtime.InteropServices;
using FMOD.Studio;
using FMODUnity;
using Sonotrace.Unity.Samples;
using UnityEngine;
using static Expect;
using static TestScene;

static class Samples
{
    [Test]
    static void InTheRoomsSampleTheSoundRisesAsTheDoorOpens()
    {
        Create<Camera>();
        RoomsSample sample = CreateWorld().Add<RoomsSample>();
        (sample.sound, sample.secondsPerSwing) = (TestEvent, 1e9f);
        Player.RunFrames();
        float closedGain = GetConvergedValue(RuntimeManager.LastInstance.handle, "GainMid");
        sample.secondsPerSwing = 2 * Time.time;
        float openGain = GetConvergedValue(RuntimeManager.LastInstance.handle, "GainMid");
        True(openGain > closedGain + 6, $"{openGain} dB being well above {closedGain}");
        Player.Broadcast("OnGUI");
        True(Player.Labels[0].StartsWith("Occlusion 1.00"));
    }

    [Test]
    static void AVoiceIsStreamedThroughItsEventAndMuffled()
    {
        CreateWall();
        CreateWorld();
        Create<StudioListener>(RightPosition);
        VoiceChatSpeaker speaker = Create<VoiceChatSpeaker>(LeftPosition, configure: created => created.voice = TestEvent);
        Equal(GetInitialValue(), 1f);

        IntPtr memory = Marshal.AllocHGlobal(64), instance = RuntimeManager.LastInstance.handle;
        Marshal.StructureToPtr(new PROGRAMMER_SOUND_PROPERTIES(), memory, false);
        EventInstance.callback(EVENT_CALLBACK_TYPE.CREATE_PROGRAMMER_SOUND, instance, memory);
        IntPtr sound = Marshal.PtrToStructure<PROGRAMMER_SOUND_PROPERTIES>(memory).sound;
        speaker.Push(new[] { 0.25f, -0.5f, 1 }, 2);
        FMOD.Sound.liveSoundInfo.Value.pcmreadcallback(sound, memory + 32, 12);
        var read = new float[3];
        Marshal.Copy(memory + 32, read, 0, 3);
        Equal((read[0], read[1], read[2]), (0.25f, -0.5f, 0f));
        EventInstance.callback(EVENT_CALLBACK_TYPE.DESTROY_PROGRAMMER_SOUND, instance, memory);
        EventInstance.callback(EVENT_CALLBACK_TYPE.DESTROYED, instance, IntPtr.Zero);
        True(FMOD.Sound.liveSoundInfo == null);
        Marshal.FreeHGlobal(memory);
    }
}
