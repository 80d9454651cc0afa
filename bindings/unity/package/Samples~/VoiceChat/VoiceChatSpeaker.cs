using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using FMOD;
using FMOD.Studio;
using FMODUnity;
using UnityEngine;

namespace Sonotrace.Unity.Samples
{
    /// <summary>
    /// Plays another player's voice from this object, which is best put at the head. Give it a 3D event that has
    /// Sonotrace's parameters and an asynchronous, looping programmer instrument, and pass it the decoded samples that
    /// your voice library receives. There is no Sonotrace code here: the event is driven like any other.
    /// </summary>
    public sealed class VoiceChatSpeaker : MonoBehaviour
    {
        private const float MaxDelaySeconds = 0.25f, BlockSeconds = 0.02f;

        // Static, so that they outlive every sound that FMOD may call them for.
        private static readonly EVENT_CALLBACK EventCallback = OnEvent;
        private static readonly SOUND_PCMREAD_CALLBACK ReadCallback = OnRead;

        public EventReference voice;
        [Tooltip("Of the mono samples that are pushed.")]
        public int sampleRate = 48000;

        private Stream stream;
        private EventInstance instance;

        /// <summary>From any thread. The oldest samples are dropped, so that the voice never falls far behind.</summary>
        public void Push(float[] samples, int count)
        {
            Stream target = stream;
            if (target == null) return;
            lock (target.Samples)
            {
                for (int i = 0; i < count; i++) target.Samples.Enqueue(samples[i]);
                while (target.Samples.Count > target.SampleRate * MaxDelaySeconds) target.Samples.Dequeue();
            }
        }

        private void OnEnable()
        {
            instance = RuntimeManager.CreateInstance(voice);
            stream = new Stream { Core = RuntimeManager.CoreSystem, SampleRate = sampleRate };
            instance.setUserData(GCHandle.ToIntPtr(GCHandle.Alloc(stream)));
            instance.setCallback(EventCallback,
                EVENT_CALLBACK_TYPE.CREATE_PROGRAMMER_SOUND | EVENT_CALLBACK_TYPE.DESTROY_PROGRAMMER_SOUND | EVENT_CALLBACK_TYPE.DESTROYED);
            Update();
            instance.start();
        }

        private void Update() => instance.set3DAttributes(RuntimeUtils.To3DAttributes(transform.position));

        private void OnDisable()
        {
            stream = null;
            if (!instance.isValid()) return;
            instance.stop(FMOD.Studio.STOP_MODE.IMMEDIATE);
            instance.release();
        }

        [AOT.MonoPInvokeCallback(typeof(EVENT_CALLBACK))]
        private static RESULT OnEvent(EVENT_CALLBACK_TYPE type, IntPtr instanceHandle, IntPtr parameters)
        {
            new EventInstance(instanceHandle).getUserData(out IntPtr userData);
            GCHandle streamHandle = GCHandle.FromIntPtr(userData);
            if (type == EVENT_CALLBACK_TYPE.DESTROYED)
            {
                streamHandle.Free();
                return RESULT.OK;
            }
            var properties = Marshal.PtrToStructure<PROGRAMMER_SOUND_PROPERTIES>(parameters);
            if (type == EVENT_CALLBACK_TYPE.DESTROY_PROGRAMMER_SOUND) return new Sound(properties.sound).release();

            var source = (Stream)streamHandle.Target;
            var info = new CREATESOUNDEXINFO
            {
                cbsize = Marshal.SizeOf<CREATESOUNDEXINFO>(),
                numchannels = 1,
                defaultfrequency = source.SampleRate,
                format = SOUND_FORMAT.PCMFLOAT,
                length = (uint)(source.SampleRate * sizeof(float)),
                decodebuffersize = (uint)(source.SampleRate * BlockSeconds),
                pcmreadcallback = ReadCallback,
                userdata = userData,
            };
            RESULT result = source.Core.createSound(IntPtr.Zero, MODE.OPENUSER | MODE.CREATESTREAM | MODE.LOOP_NORMAL, ref info, out Sound sound);
            (properties.sound, properties.subsoundIndex) = (sound.handle, -1);
            Marshal.StructureToPtr(properties, parameters, false);
            return result;
        }

        [AOT.MonoPInvokeCallback(typeof(SOUND_PCMREAD_CALLBACK))]
        private static RESULT OnRead(IntPtr soundHandle, IntPtr data, uint bytes)
        {
            new Sound(soundHandle).getUserData(out IntPtr userData);
            Queue<float> samples = ((Stream)GCHandle.FromIntPtr(userData).Target).Samples;
            lock (samples)
            {
                for (int offset = 0; offset < bytes; offset += sizeof(float))
                    Marshal.WriteInt32(data, offset, BitConverter.SingleToInt32Bits(samples.Count > 0 ? samples.Dequeue() : 0));
            }
            return RESULT.OK;
        }

        private sealed class Stream
        {
            public readonly Queue<float> Samples = new Queue<float>();
            public FMOD.System Core;
            public int SampleRate;
        }
    }
}
