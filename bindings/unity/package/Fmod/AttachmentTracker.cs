using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using FMOD.Studio;
using FMODUnity;
using UnityEngine;

namespace Sonotrace.Unity.Fmod
{
    /// <summary>
    /// Mirrors the list of attached instances in FMOD's RuntimeManager. That list is private, and is the only record of
    /// which object an event belongs to.
    /// </summary>
    [AddComponentMenu("")]
    [DefaultExecutionOrder(101)]
    internal sealed class AttachmentTracker : MonoBehaviour
    {
        private const BindingFlags AnyMember = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;
        /// <summary>FMOD's limit on a velocity that it derives from positions.</summary>
        private const float MaxDerivedSpeedMetresPerSecond = 20;
        /// <summary>Reflection is slow, and an event is rarely reattached, so each entry is checked once per this many updates.</summary>
        private const int UpdatesPerCheck = 8;

        private readonly List<Attachment> withheld = new List<Attachment>();
        private readonly Dictionary<object, Attachment> displacedByEntry = new Dictionary<object, Attachment>();
        private IList fmodList;
        private int checkPhase;
        private FieldInfo instanceField, transformField, bodyField, derivesVelocityField;
#if SONOTRACE_PHYSICS_2D
        private FieldInfo body2DField;
#endif

        /// <summary>The attachments that the latest <see cref="ReadAttachments"/> found to be new or reattached.</summary>
        public List<Attachment> Added { get; } = new List<Attachment>();

        /// <summary>In the order of FMOD's list.</summary>
        public List<Attachment> All { get; } = new List<Attachment>();

        public void ResolveFields()
        {
            All.Clear();
            object manager = typeof(RuntimeManager).GetField("instance", AnyMember)?.GetValue(null);
            fmodList = manager == null ? null : typeof(RuntimeManager).GetField("attachedInstances", AnyMember)?.GetValue(manager) as IList;
            FieldInfo[] fields = fmodList?.GetType().GetGenericArguments().FirstOrDefault()?.GetFields(AnyMember) ?? Array.Empty<FieldInfo>();
            FieldInfo FindField<T>() => Array.Find(fields, field => field.FieldType == typeof(T));
            instanceField = FindField<EventInstance>();
            transformField = FindField<Transform>();
            bodyField = FindField<Rigidbody>();
            derivesVelocityField = FindField<bool>();
#if SONOTRACE_PHYSICS_2D
            body2DField = FindField<Rigidbody2D>();
#endif
            if (instanceField != null && transformField != null) return;
            fmodList = null;
            Log.Warning("this version of FMOD for Unity does not expose which object an event is attached to. " +
                        "Events are still driven, but Sonotrace Emitters need Bind, and attached events are not moved.");
        }

        /// <summary>With <paramref name="checksAll"/>, every entry is checked for reattachment.</summary>
        public void ReadAttachments(bool checksAll)
        {
            Added.Clear();
            int count = fmodList?.Count ?? 0;
            // Most entries keep their index between frames, so only the others are looked up.
            for (int i = 0; i < All.Count; i++)
            {
                if (i < count && fmodList[i] == All[i].Entry) continue;
                displacedByEntry[All[i].Entry] = All[i];
                All[i] = null;
            }
            if (All.Count > count) All.RemoveRange(count, All.Count - count);
            while (All.Count < count) All.Add(null);
            checkPhase = (checkPhase + 1) % UpdatesPerCheck;
            for (int i = 0; i < count; i++)
            {
                Attachment attachment = All[i];
                if (attachment != null && !checksAll && i % UpdatesPerCheck != checkPhase) continue;
                if (attachment == null) displacedByEntry.TryGetValue(fmodList[i], out attachment);
                All[i] = attachment != null && ReferenceEquals(attachment.Transform, transformField.GetValue(fmodList[i])) ? attachment : CreateAttachment(fmodList[i]);
            }
            displacedByEntry.Clear();
        }

        /// <summary>
        /// RuntimeManager would overwrite each attached event's apparent position just before its update. This sets the
        /// true position before the commit instead, and removes the event from the list until RuntimeManager has run.
        /// </summary>
        public void WithholdFromFmod()
        {
            if (fmodList == null) return;
            fmodList.Clear();
            foreach (Attachment attachment in All)
            {
                if (attachment.Transform != null && IsPlaying(attachment.Instance))
                {
                    attachment.Instance.set3DAttributes(ComputeAttributes(attachment));
                    withheld.Add(attachment);
                }
                else fmodList.Add(attachment.Entry);
            }
        }

        public void RestoreToFmod()
        {
            foreach (Attachment attachment in withheld) fmodList.Add(attachment.Entry);
            withheld.Clear();
        }

        private Attachment CreateAttachment(object entry)
        {
            var attachment = new Attachment
            {
                Entry = entry,
                Instance = (EventInstance)instanceField.GetValue(entry),
                Transform = (Transform)transformField.GetValue(entry),
                Body = (Rigidbody)bodyField?.GetValue(entry),
#if SONOTRACE_PHYSICS_2D
                Body2D = (Rigidbody2D)body2DField?.GetValue(entry),
#endif
                DerivesVelocity = derivesVelocityField?.GetValue(entry) is true,
            };
            if (attachment.Transform == null) return attachment;
            attachment.LastPosition = attachment.Transform.position;
            Added.Add(attachment);
            return attachment;
        }

        private static bool IsPlaying(EventInstance instance) =>
            instance.isValid() && instance.getPlaybackState(out PLAYBACK_STATE state) == FMOD.RESULT.OK && state != PLAYBACK_STATE.STOPPED;

        private static FMOD.ATTRIBUTES_3D ComputeAttributes(Attachment attachment)
        {
#if SONOTRACE_PHYSICS_2D
            if (attachment.Body == null && attachment.Body2D != null) return RuntimeUtils.To3DAttributes(attachment.Transform, attachment.Body2D);
#endif
            FMOD.ATTRIBUTES_3D attributes = RuntimeUtils.To3DAttributes(attachment.Transform, attachment.Body);
            Vector3 displacement = attachment.Transform.position - attachment.LastPosition;
            attachment.LastPosition += displacement;
            if (attachment.Body == null && attachment.DerivesVelocity && Time.deltaTime > 0)
                attributes.velocity = Vector3.ClampMagnitude(displacement / Time.deltaTime, MaxDerivedSpeedMetresPerSecond).ToFMODVector();
            return attributes;
        }

        private void Update() => RestoreToFmod();
    }

    internal sealed class Attachment
    {
        public object Entry;
        public EventInstance Instance;
        public Transform Transform;
        public Rigidbody Body;
#if SONOTRACE_PHYSICS_2D
        public Rigidbody2D Body2D;
#endif
        public bool DerivesVelocity;
        public Vector3 LastPosition;
    }
}
