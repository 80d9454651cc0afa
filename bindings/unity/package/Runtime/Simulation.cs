using System;
using System.Collections.Generic;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Sonotrace.Unity
{
    /// <summary>The simulation's interface to the optional assembly that references FMOD for Unity.</summary>
    internal interface IFmodBridge
    {
        List<SonoEmitter> Emitters { get; }
        List<SonoListener> Listeners { get; }

        /// <summary>Attaches if necessary, and updates FMOD's listeners. Returns false while FMOD is not initialised.</summary>
        bool Attach();
        void ApplySettings();
        void BeforeCommit();
        void AfterCommit();
        void Detach();
    }

    /// <summary>The running world. A <see cref="SonotraceWorld"/> starts it. Use it from the main thread.</summary>
    public sealed class Simulation
    {
        private static Func<Simulation, IFmodBridge> bridgeFactory;
        private static bool isQuitting, hasLoggedMissingDependency;

        private readonly List<SonoEmitter> emitters = new List<SonoEmitter>();
        private readonly List<SonoListener> listeners = new List<SonoListener>();
        private IFmodBridge bridge;
        private bool areHandleListsStale;

        private Simulation(SonotraceWorld settings)
        {
            Settings = settings;
            World = SonoWorld.Create(settings.ToDef());
            Runner = new GameObject("Sonotrace").AddComponent<SimulationRunner>();
            Object.DontDestroyOnLoad(Runner.gameObject);
            Geometry = new GeometrySynchronizer(World, settings.gather, Runner.gameObject.scene);
            foreach (SonotraceGeometry component in SonotraceGeometry.EnabledInstances) Geometry.InvalidateSubtree(component.transform);
        }

        /// <summary>Null while no world is enabled, and on a platform that has no native library.</summary>
        public static Simulation Current { get; private set; }

        /// <summary>For the functions that the components do not cover. Do not commit or dispose of it.</summary>
        public SonoWorld World { get; }

        /// <summary>The components' listeners, then those created for FMOD's listeners.</summary>
        public IReadOnlyList<SonoListener> Listeners => GetUpdatedList(listeners);

        /// <summary>The components' emitters, then those created for FMOD's events. They are valid for this frame only.</summary>
        public IReadOnlyList<SonoEmitter> Emitters => GetUpdatedList(emitters);

        /// <summary>The number of discovered colliders that await import. A loading screen can wait until it is 0.</summary>
        public int PendingColliderCount => Geometry.PendingCount;

        internal static bool HasFmod => bridgeFactory != null;

        /// <summary>Its fields remain readable after it is destroyed with its scene.</summary>
        internal SonotraceWorld Settings { get; private set; }
        internal SimulationRunner Runner { get; }
        internal GeometrySynchronizer Geometry { get; }
        internal EmitterMoveBatch Moves { get; } = new EmitterMoveBatch();
        /// <summary>An emitter component was registered, and its object's events may already be playing.</summary>
        internal bool HasNewEmitter { get; set; }

        /// <summary>
        /// Imports an object and its children now, regardless of the time budget, and reads their meshes and materials
        /// again. New and changed colliders are detected without it, except for an edit within a mesh's bounds.
        /// </summary>
        public void Refresh(GameObject root) => Geometry.RefreshSubtree(root);

        /// <summary>The collider or mesh filter that an explanation's <c>UserId</c> identifies, or null.</summary>
        public Component Find(ulong userId) => Geometry.FindComponent(userId);

        /// <summary>After a script reload in play mode, a world can be enabled before this is called.</summary>
        internal static void RegisterFmodBridge(Func<Simulation, IFmodBridge> factory)
        {
            bridgeFactory = factory;
            if (Current != null) StartOrUpdate(Current.Settings);
        }

        /// <summary>Starts a simulation, or applies <paramref name="settings"/> to the running one.</summary>
        internal static void StartOrUpdate(SonotraceWorld settings)
        {
            if (isQuitting) return;
            if (!Dependencies.HasLibrary)
            {
                LogMissingDependency($"{Dependencies.MissingLibraryMessage} ({Dependencies.LibraryLoadError})");
                return;
            }
            try
            {
                Current ??= new Simulation(settings);
                Current.ApplySettings(settings);
            }
            catch (SonoException error)
            {
                Log.Error(error.Message, settings);
            }
        }

        internal static void Stop()
        {
            Simulation simulation = Current;
            if (simulation == null) return;
            Current = null;
            simulation.bridge?.Detach();
            simulation.Geometry.Dispose();
            simulation.World.Dispose();
            foreach (SonotraceSource source in SonotraceSource.EnabledInstances) source.Unregister();
            if (simulation.Runner != null) Object.Destroy(simulation.Runner.gameObject);
        }

        internal bool AttachFmod() => bridge != null && bridge.Attach();

        /// <summary>Call it when a listener or an emitter may have been created or destroyed.</summary>
        internal void InvalidateHandleLists() => areHandleListsStale = true;

        internal void UpdateFrame()
        {
            if (!HasFmod) LogMissingDependency(Dependencies.MissingFmodMessage);
            try
            {
                bool waitsForLevel = Geometry.BeginFrame() && Settings.waitForLevelSeconds > 0;
                var levelBudget = new TimeBudget(Settings.waitForLevelSeconds);
                if (waitsForLevel) Geometry.ImportLevel(levelBudget);
                else Geometry.Update();
                using (ProfilerMarkers.UpdateEndpoints.Auto())
                {
                    foreach (SonotraceSource source in SonotraceSource.EnabledInstances) source.StageChanges();
                    Moves.Flush(World);
                }
                using (ProfilerMarkers.UpdateFmod.Auto()) bridge?.BeforeCommit();
                using ((waitsForLevel ? ProfilerMarkers.WaitForLevel : ProfilerMarkers.Commit).Auto())
                {
                    if (waitsForLevel) World.Settle((uint)(Math.Max(levelBudget.RemainingSeconds, 0) * 1000));
                    else World.Commit(Mathf.Clamp01(Time.unscaledDeltaTime));
                }
                using (ProfilerMarkers.UpdateFmod.Auto()) bridge?.AfterCommit();
                InvalidateHandleLists();
                Log.ForwardLibraryMessages(World);
            }
            catch (SonoException error) when (error.Result == SonoResult.ErrorInternal)
            {
                Log.Error($"{error.Message}. Sound now plays as authored.");
                Stop();
            }
        }

        private static void LogMissingDependency(string message)
        {
            if (!hasLoggedMissingDependency) Log.Warning(message);
            hasLoggedMissingDependency = true;
        }

        private void ApplySettings(SonotraceWorld settings)
        {
            Settings = settings;
            bridge ??= bridgeFactory?.Invoke(this);
            Geometry.ApplySettings(settings.gather);
            SonoWorldDef def = settings.ToDef(), currentDef = World.GetDef();
            def.Threads = currentDef.Threads;
            def.ThreadAffinity = currentDef.ThreadAffinity;
            def.ThreadPriority = currentDef.ThreadPriority;
            World.SetDef(def);
            World.SetVoiceFormula(settings.voiceFormula.ToDef());
            World.SetAmbienceFormula(settings.ambienceFormula.ToDef());
            foreach (SonoFmodOutput output in (SonoFmodOutput[])Enum.GetValues(typeof(SonoFmodOutput)))
            {
                ParameterMapping? mapping = ParameterMapping.Find(settings.parameters, output);
                World.SetFmodMapping(output, mapping?.ToMapping(), mapping?.Name);
            }
            bridge?.ApplySettings();
        }

        private List<T> GetUpdatedList<T>(List<T> list)
        {
            if (areHandleListsStale) RebuildHandleLists();
            areHandleListsStale = false;
            return list;
        }

        private void RebuildHandleLists()
        {
            emitters.Clear();
            listeners.Clear();
            foreach (SonotraceSource source in SonotraceSource.EnabledInstances) source.AppendHandle(emitters, listeners);
            if (bridge == null) return;
            // AddRange allocates in Unity.
            foreach (SonoEmitter emitter in bridge.Emitters) emitters.Add(emitter);
            foreach (SonoListener listener in bridge.Listeners) listeners.Add(listener);
        }

        /// <summary>FMOD raises no event before its system is released, so this handles the events that precede that.</summary>
        private static void OnQuitting()
        {
            isQuitting = true;
            Stop();
        }

        // With domain reload disabled, static fields outlive play mode.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        private static void ResetStaticState()
        {
            Stop();
            isQuitting = hasLoggedMissingDependency = false;
            Application.quitting -= OnQuitting;
            Application.quitting += OnQuitting;
        }

#if UNITY_EDITOR
        [UnityEditor.InitializeOnLoadMethod]
        private static void SubscribeToEditorEvents()
        {
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += OnQuitting;
            UnityEditor.EditorApplication.playModeStateChanged += change =>
            {
                if (change == UnityEditor.PlayModeStateChange.ExitingPlayMode) OnQuitting();
            };
        }
#endif
    }
}
