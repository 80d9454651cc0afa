using System;
using System.Collections.Generic;
using FMOD.Studio;
using UnityEngine;

namespace Sonotrace.Unity.Fmod
{
    /// <summary>
    /// The library discovers events itself. Before an event's first sample, this adds the data that only Unity has: its
    /// emitter component, or the body that owns it.
    /// </summary>
    internal sealed class EventBinder
    {
        private readonly Simulation simulation;
        private readonly AttachmentTracker attachments;
        private readonly Dictionary<long, Transform> newlyAttached = new Dictionary<long, Transform>();
        private Dictionary<ulong, bool> isAutomatic = new Dictionary<ulong, bool>(), wasAutomatic = new Dictionary<ulong, bool>();
        private IntPtr[] instances = new IntPtr[64];
        private SonoEmitter[] boundEmitters = new SonoEmitter[64], previousEmitters = new SonoEmitter[64];
        private int previousCount;

        public EventBinder(Simulation simulation, AttachmentTracker attachments)
        {
            this.simulation = simulation;
            this.attachments = attachments;
        }

        /// <summary>The emitters that the library created for events.</summary>
        public List<SonoEmitter> Emitters { get; } = new List<SonoEmitter>();

        public void BeforeCommit()
        {
            bool movesEvents = simulation.Settings.fmod.apparentPosition;
            attachments.ReadAttachments(checksAll: movesEvents);
            newlyAttached.Clear();
            foreach (Attachment attachment in attachments.Added)
            {
                newlyAttached[(long)attachment.Instance.handle] = attachment.Transform;
                BindToComponent(attachment);
            }
            if (simulation.HasNewEmitter)
                foreach (Attachment attachment in attachments.All) BindToComponent(attachment);
            simulation.HasNewEmitter = false;
            if (movesEvents) attachments.WithholdFromFmod();
            ClassifyEmitters(isAfterCommit: false);
        }

        public void AfterCommit() => ClassifyEmitters(isAfterCommit: true);

        public void Clear()
        {
            Emitters.Clear();
            isAutomatic.Clear();
            previousCount = 0;
        }

        private void BindToComponent(Attachment attachment)
        {
            IntPtr instance = attachment.Instance.handle;
            if (attachment.Transform == null || !attachment.Transform.TryGetComponent(out SonotraceEmitter component)) return;
            if (attachment.Instance.isValid() && simulation.World.FindFmodEmitter(instance) != component.Handle) component.Bind(instance);
        }

        /// <summary>The library creates emitters only in a commit, so an emitter that is new before the commit is the game's.</summary>
        private void ClassifyEmitters(bool isAfterCommit)
        {
            int count = ListEvents();
            if (IsListUnchanged(count) && !(isAfterCommit && newlyAttached.Count > 0)) return;
            (isAutomatic, wasAutomatic) = (wasAutomatic, isAutomatic);
            isAutomatic.Clear();
            Emitters.Clear();
            for (int i = 0; i < count; i++)
            {
                bool isNew = !wasAutomatic.TryGetValue(boundEmitters[i].Id, out bool automatic);
                if (!(isAutomatic[boundEmitters[i].Id] = isNew ? isAfterCommit : automatic)) continue;
                Emitters.Add(boundEmitters[i]);
                bool isNewlyAttached = newlyAttached.TryGetValue((long)instances[i], out Transform attachedTo);
                if (isAfterCommit && (isNew || isNewlyAttached)) AssignOwner(boundEmitters[i], new EventInstance(instances[i]), attachedTo);
            }
            (boundEmitters, previousEmitters) = (previousEmitters, boundEmitters);
            previousCount = count;
        }

        private int ListEvents()
        {
            int count = simulation.World.GetFmodEvents(instances, boundEmitters);
            if (count <= instances.Length) return count;
            instances = new IntPtr[2 * count];
            boundEmitters = new SonoEmitter[2 * count];
            Array.Resize(ref previousEmitters, 2 * count);
            return simulation.World.GetFmodEvents(instances, boundEmitters);
        }

        private bool IsListUnchanged(int count)
        {
            for (int i = 0; i < count; i++)
                if (boundEmitters[i].Id != previousEmitters[i].Id) return false;
            return count == previousCount;
        }

        private void AssignOwner(SonoEmitter emitter, EventInstance instance, Transform attachedTo)
        {
            if (!instance.isValid() || instance.get3DAttributes(out FMOD.ATTRIBUTES_3D attributes) != FMOD.RESULT.OK) return;
            FMOD.VECTOR fmodPosition = attributes.position;
            Vector3 position = attachedTo != null ? attachedTo.position : new Vector3(fmodPosition.x, fmodPosition.y, fmodPosition.z);
            // FMOD's integration positions an event at 1e18 until the game sets its attributes.
            if (!(position.magnitude < Sono.MaxCoordinate)) return;
            SonoEmitterSettings settings = emitter.GetSettings();
            ulong owner = simulation.Geometry.Owners.FindSoundOwner(position, attachedTo);
            if (owner == 0 || owner == settings.Owner) return;
            settings.Owner = owner;
            emitter.SetSettings(settings);
            // Rebinding retraces the event before FMOD's update applies its initial values.
            emitter.BindEvent(instance.handle);
        }
    }
}
