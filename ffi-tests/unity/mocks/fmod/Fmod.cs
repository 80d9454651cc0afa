// Mocks of the parts of FMOD for Unity that the package and its samples use, over ffi-tests/fmod/stand_in.c.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using FMOD;
using FMOD.Studio;
using UnityEngine;

namespace FMOD
{
    public enum RESULT { OK }
    public struct VECTOR { public float x, y, z; }
    public struct ATTRIBUTES_3D { public VECTOR position, velocity, forward, up; }
    [Flags] public enum MODE { LOOP_NORMAL = 2, CREATESTREAM = 0x80, OPENUSER = 0x400 }
    public enum SOUND_FORMAT { PCMFLOAT = 5 }
    public delegate RESULT SOUND_PCMREAD_CALLBACK(IntPtr sound, IntPtr data, uint bytes);

    public struct CREATESOUNDEXINFO
    {
        public int cbsize, numchannels, defaultfrequency;
        public uint length, decodebuffersize;
        public SOUND_FORMAT format;
        public SOUND_PCMREAD_CALLBACK pcmreadcallback;
        public IntPtr userdata;
    }

    /// <summary>There is one sound at a time.</summary>
    public struct Sound
    {
        internal static CREATESOUNDEXINFO? liveSoundInfo;
        public IntPtr handle;
        public Sound(IntPtr handle) => this.handle = handle;
        public RESULT getUserData(out IntPtr data) => Results.Ok(data = liveSoundInfo.Value.userdata);
        public RESULT release() => Results.Ok(liveSoundInfo = null);
    }

    public struct System
    {
        public RESULT createSound(IntPtr data, MODE mode, ref CREATESOUNDEXINFO info, out Sound sound) =>
            Results.Ok((Sound.liveSoundInfo, sound) = (info, new Sound((IntPtr)1)));
    }

    static class Results { public static RESULT Ok<T>(T _) => RESULT.OK; }
}

namespace FMOD.Studio
{
    public class STUDIO_VERSION { public const string dll = "fmodstudio"; }
    public enum STOP_MODE { ALLOWFADEOUT, IMMEDIATE }
    public enum PLAYBACK_STATE { PLAYING, SUSTAINING, STOPPED, STARTING, STOPPING }
    [Flags] public enum EVENT_CALLBACK_TYPE { DESTROYED = 2, CREATE_PROGRAMMER_SOUND = 0x80, DESTROY_PROGRAMMER_SOUND = 0x100 }
    public delegate RESULT EVENT_CALLBACK(EVENT_CALLBACK_TYPE type, IntPtr instance, IntPtr parameters);

    public struct PROGRAMMER_SOUND_PROPERTIES
    {
        public IntPtr name, sound;
        public int subsoundIndex;
    }

    public struct System
    {
        public IntPtr handle;
        public RESULT setNumListeners(int count) => FMOD_Studio_System_SetNumListeners(handle, count);
        public RESULT getNumListeners(out int count) => FMOD_Studio_System_GetNumListeners(handle, out count);
        public RESULT getListenerAttributes(int index, out ATTRIBUTES_3D attributes, out VECTOR attenuation) =>
            FMOD_Studio_System_GetListenerAttributes(handle, index, out attributes, out attenuation);

        [DllImport(STUDIO_VERSION.dll)] static extern RESULT FMOD_Studio_System_SetNumListeners(IntPtr system, int count);
        [DllImport(STUDIO_VERSION.dll)] static extern RESULT FMOD_Studio_System_GetNumListeners(IntPtr system, out int count);
        [DllImport(STUDIO_VERSION.dll)] static extern RESULT FMOD_Studio_System_GetListenerAttributes(IntPtr system, int index, out ATTRIBUTES_3D attributes, out VECTOR attenuation);
    }

    public struct EventInstance
    {
        /// <summary>Of the last instance to be given them.</summary>
        internal static EVENT_CALLBACK callback;
        static IntPtr userData;

        public IntPtr handle;
        public EventInstance(IntPtr handle) => this.handle = handle;
        public bool isValid() => handle != IntPtr.Zero && FMOD_Studio_EventInstance_IsValid(handle);
        public RESULT start() => (RESULT)FmodMock.FMOD_Studio_EventInstance_Start(handle);
        public RESULT stop(STOP_MODE mode) => FMOD_Studio_EventInstance_Stop(handle, mode);
        public RESULT release() => FMOD_Studio_EventInstance_Release(handle);
        public RESULT getPlaybackState(out PLAYBACK_STATE state) => FMOD_Studio_EventInstance_GetPlaybackState(handle, out state);
        public RESULT get3DAttributes(out ATTRIBUTES_3D attributes) => FMOD_Studio_EventInstance_Get3DAttributes(handle, out attributes);
        public RESULT set3DAttributes(ATTRIBUTES_3D attributes) => FMOD_Studio_EventInstance_Set3DAttributes(handle, ref attributes);
        public RESULT setCallback(EVENT_CALLBACK handler, EVENT_CALLBACK_TYPE mask) => Results.Ok(callback = handler);
        public RESULT setUserData(IntPtr data) => Results.Ok(userData = data);
        public RESULT getUserData(out IntPtr data) => Results.Ok(data = userData);

        [DllImport(STUDIO_VERSION.dll)] static extern bool FMOD_Studio_EventInstance_IsValid(IntPtr instance);
        [DllImport(STUDIO_VERSION.dll)] static extern RESULT FMOD_Studio_EventInstance_Stop(IntPtr instance, STOP_MODE mode);
        [DllImport(STUDIO_VERSION.dll)] static extern RESULT FMOD_Studio_EventInstance_Release(IntPtr instance);
        [DllImport(STUDIO_VERSION.dll)] static extern RESULT FMOD_Studio_EventInstance_GetPlaybackState(IntPtr instance, out PLAYBACK_STATE state);
        [DllImport(STUDIO_VERSION.dll)] static extern RESULT FMOD_Studio_EventInstance_Get3DAttributes(IntPtr instance, out ATTRIBUTES_3D attributes);
        [DllImport(STUDIO_VERSION.dll)] static extern RESULT FMOD_Studio_EventInstance_Set3DAttributes(IntPtr instance, ref ATTRIBUTES_3D attributes);
    }
}

namespace FMODUnity
{
    public struct EventReference
    {
        public string Path;
        public bool IsNull => Path == null;
    }

    public static class RuntimeUtils
    {
        public static ATTRIBUTES_3D To3DAttributes(Vector3 position) =>
            new ATTRIBUTES_3D { position = position.ToFMODVector(), forward = new VECTOR { z = 1 }, up = new VECTOR { y = 1 } };
        public static ATTRIBUTES_3D To3DAttributes(Transform transform, Rigidbody body) => To3DAttributes(transform.position);

        public static ATTRIBUTES_3D To3DAttributes(Transform transform, Rigidbody2D body)
        {
            ATTRIBUTES_3D attributes = To3DAttributes(transform.position);
            attributes.velocity = new VECTOR { x = body.velocity.x, y = body.velocity.y };
            return attributes;
        }

        public static VECTOR ToFMODVector(this Vector3 v) => new VECTOR { x = v.x, y = v.y, z = v.z };
    }

    /// <summary>With Stop Events Outside Max Distance enabled: it plays only while a listener is within its maximum distance.</summary>
    public class StudioEventEmitter : MonoBehaviour
    {
        static readonly List<StudioEventEmitter> activeEmitters = new List<StudioEventEmitter>();

        public EventReference EventReference;
        public float OverrideMaxDistance;

        public EventInstance EventInstance { get; private set; }

        public static void UpdateActiveEmitters()
        {
            foreach (StudioEventEmitter emitter in activeEmitters) emitter.UpdatePlayingStatus();
        }

        public void Play()
        {
            activeEmitters.Add(this);
            UpdatePlayingStatus();
        }

        void OnDestroy() => activeEmitters.Remove(this);

        void UpdatePlayingStatus()
        {
            bool isInRange = StudioListener.DistanceToNearestListener(transform.position) <= OverrideMaxDistance;
            if (isInRange == EventInstance.isValid()) return;
            if (isInRange) RuntimeManager.PlayOneShotAttached(EventReference, gameObject);
            else EventInstance.stop(STOP_MODE.IMMEDIATE);
            EventInstance = isInRange ? RuntimeManager.LastInstance : default;
        }
    }

    [DefaultExecutionOrder(80)]
    public class StudioListener : MonoBehaviour
    {
        static readonly List<StudioListener> listeners = new List<StudioListener>();

        public static float DistanceToNearestListener(Vector3 position) => listeners.Min(listener => (listener.transform.position - position).magnitude);

        void OnEnable()
        {
            listeners.Add(this);
            RuntimeManager.StudioSystem.setNumListeners(listeners.Count);
        }

        void OnDisable()
        {
            listeners.Remove(this);
            if (RuntimeManager.IsInitialized) RuntimeManager.StudioSystem.setNumListeners(Math.Max(listeners.Count, 1));
        }

        void Update()
        {
            Vector3 position = transform.position;
            FmodMock.stand_in_move_listener(RuntimeManager.StudioSystem.handle, listeners.IndexOf(this), position.x, position.y, position.z);
        }
    }

    /// <summary>It starts when it is first used, keeps attached events on their objects, and then updates FMOD.</summary>
    [DefaultExecutionOrder(100)]
    public class RuntimeManager : MonoBehaviour
    {
        static RuntimeManager instance;
        readonly List<AttachedInstance> attachedInstances = new List<AttachedInstance>();
        FMOD.Studio.System system;

        /// <summary>For the tests: the real calls return nothing.</summary>
        internal static EventInstance LastInstance;
        public static bool IsInitialized => instance != null;
        public static FMOD.Studio.System StudioSystem => Instance.system;
        public static FMOD.System CoreSystem => default;

        static RuntimeManager Instance
        {
            get
            {
                if (IsInitialized) return instance;
                instance = new GameObject("FMOD").AddComponent<RuntimeManager>();
                DontDestroyOnLoad(instance.gameObject);
                instance.system.handle = FmodMock.stand_in_create_system();
                return instance;
            }
        }

        public static EventInstance CreateInstance(EventReference sound) =>
            LastInstance = new EventInstance(FmodMock.stand_in_create_instance(StudioSystem.handle, sound.Path, 1e18f, 1e18f, 1e18f));

        public static void PlayOneShot(EventReference sound, Vector3 position)
        {
            CreateInstance(sound).set3DAttributes(RuntimeUtils.To3DAttributes(position));
            LastInstance.start();
            LastInstance.release();
        }

        public static void PlayOneShotAttached(EventReference sound, GameObject target)
        {
            PlayOneShot(sound, target.transform.position);
            AttachInstanceToGameObject(LastInstance, target.transform);
        }

        public static void AttachInstanceToGameObject(EventInstance sound, Transform target, Rigidbody2D body = null)
        {
            AttachedInstance attached = Instance.attachedInstances.Find(other => other.instance.handle == sound.handle);
            if (attached == null) Instance.attachedInstances.Add(attached = new AttachedInstance { instance = sound });
            attached.transform = target;
            attached.rigidBody2D = body;
        }

        public static void DetachInstanceFromGameObject(EventInstance sound) =>
            Instance.attachedInstances.RemoveAll(attached => attached.instance.handle == sound.handle);

        void Update()
        {
            StudioEventEmitter.UpdateActiveEmitters();
            for (int i = attachedInstances.Count - 1; i >= 0; i--)
            {
                AttachedInstance attached = attachedInstances[i];
                PLAYBACK_STATE state = PLAYBACK_STATE.STOPPED;
                if (attached.instance.isValid()) attached.instance.getPlaybackState(out state);
                if (state == PLAYBACK_STATE.STOPPED || attached.transform == null) attachedInstances.RemoveAt(i);
                else if (attached.rigidBody2D != null) attached.instance.set3DAttributes(RuntimeUtils.To3DAttributes(attached.transform, attached.rigidBody2D));
                else attached.instance.set3DAttributes(RuntimeUtils.To3DAttributes(attached.transform.position));
            }
            FmodMock.FMOD_Studio_System_Update(system.handle);
        }

        void OnDestroy() => FmodMock.FMOD_Studio_System_Release(system.handle);

        class AttachedInstance
        {
            public EventInstance instance;
            public Transform transform;
            public Rigidbody2D rigidBody2D;
        }
    }
}
