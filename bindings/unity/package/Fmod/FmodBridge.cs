using System;
using System.Collections.Generic;
using FMODUnity;
using UnityEngine;
using UnityEngine.Scripting;

// No scene refers to this assembly, so a build would strip it.
[assembly: AlwaysLinkAssembly]

namespace Sonotrace.Unity.Fmod
{
    /// <summary>Attaches the simulation to FMOD's runtime system for as long as both are running.</summary>
    internal sealed class FmodBridge : IFmodBridge
    {
        private readonly Simulation simulation;
        private readonly SonoWorld world;
        private readonly AttachmentTracker attachments;
        private readonly EventBinder events;
        private FMOD.Studio.System system;
        private bool isAttached;

        private FmodBridge(Simulation simulation)
        {
            this.simulation = simulation;
            world = simulation.World;
            attachments = simulation.Runner.gameObject.AddComponent<AttachmentTracker>();
            events = new EventBinder(simulation, attachments);
        }

        public List<SonoEmitter> Emitters => events.Emitters;
        public List<SonoListener> Listeners { get; } = new List<SonoListener>();

        public bool Attach()
        {
            // Reading StudioSystem would start FMOD, which a game may want to do later.
            FMOD.Studio.System currentSystem = RuntimeManager.IsInitialized ? RuntimeManager.StudioSystem : default;
            if (currentSystem.handle != system.handle) ChangeSystem(currentSystem);
            if (isAttached) UpdateListeners();
            return isAttached;
        }

        public void ApplySettings()
        {
            SonotraceWorld settings = simulation.Settings;
            SonoEmitterDef emitterDef = SonoEmitterDef.Default;
            emitterDef.Settings = settings.sounds.Over(emitterDef.Settings);
            emitterDef.Rays = settings.soundRays.Over(emitterDef.Rays);
            world.SetFmodEmitterDef(emitterDef);
            SonoListenerDef listener = SonoListenerDef.Default;
            listener.Rays = settings.listenerRays.Over(listener.Rays);
            world.SetFmodListenerDef(listener);
            if (!isAttached || !Attach()) return;
            foreach (SonoListener automatic in Listeners) automatic.SetRays(listener.Rays);
            foreach (SonoEmitter automatic in Emitters)
            {
                automatic.SetSettings(settings.sounds.Over(automatic.GetSettings()));
                automatic.SetRays(emitterDef.Rays);
            }
            world.SetFmodSettings(settings.fmod.Over(world.GetFmodSettings()));
        }

        public void BeforeCommit()
        {
            if (!Attach()) return;
            // RuntimeManager would start the emitters that came within their maximum distance after the commit.
            StudioEventEmitter.UpdateActiveEmitters();
            events.BeforeCommit();
        }

        public void AfterCommit()
        {
            if (isAttached) events.AfterCommit();
        }

        public void Detach()
        {
            world.DetachFmod();
            attachments.RestoreToFmod();
            events.Clear();
            simulation.InvalidateHandleLists();
            Listeners.Clear();
            system = default;
            isAttached = false;
        }

        private void ChangeSystem(FMOD.Studio.System currentSystem)
        {
            Detach();
            system = currentSystem;
            if (system.handle == IntPtr.Zero) return;
            try
            {
                SonoFmodDef def = SonoFmodDef.Default;
                def.StudioSystem = system.handle;
                def.Settings = simulation.Settings.fmod.Over(def.Settings);
#if UNITY_IOS && !UNITY_EDITOR && !SONOTRACE_NO_IOS_LIBRARY
                sono_unity_use_linked_fmod(ref def);
#endif
                world.AttachFmod(def, FMOD.Studio.STUDIO_VERSION.dll);
                isAttached = true;
                attachments.ResolveFields();
            }
            catch (SonoException error)
            {
                Log.Error($"FMOD cannot be driven: {error.Message}");
            }
        }

        private void UpdateListeners()
        {
            simulation.InvalidateHandleLists();
            Listeners.Clear();
            system.getNumListeners(out int count);
            for (int index = 0; index < count; index++)
            {
                SonoListener listener = world.GetFmodListener((uint)index);
                if (listener.IsNull) continue;
                system.getListenerAttributes(index, out _, out FMOD.VECTOR position);
                listener.SetFilter(uint.MaxValue, simulation.Geometry.TrackListener(new Vector3(position.x, position.y, position.z)));
                Listeners.Add(listener);
            }
        }

        // The editor's attribute covers scripts that are reloaded during play.
#if UNITY_EDITOR
        [UnityEditor.InitializeOnLoadMethod]
#endif
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void Register() => Simulation.RegisterFmodBridge(simulation => new FmodBridge(simulation));

#if UNITY_IOS && !UNITY_EDITOR && !SONOTRACE_NO_IOS_LIBRARY
        [System.Runtime.InteropServices.DllImport("__Internal")]
        private static extern void sono_unity_use_linked_fmod(ref SonoFmodDef def);
#endif
    }
}
