using System;

namespace Sonotrace
{
    /// <summary>Room for a copy of painted points. Each span but the first is empty, or as long as it.</summary>
    public readonly ref struct SonoPointSpans
    {
        private readonly Span<SonoVector3F> points, normals;
        private readonly Span<float> energy, delaySeconds;

        public SonoPointSpans(
            Span<SonoVector3F> points,
            Span<SonoVector3F> normals = default,
            Span<float> energy = default,
            Span<float> delaySeconds = default)
        {
            Check.EmptyOrSameLength(points.Length, normals.Length, nameof(normals));
            Check.EmptyOrSameLength(points.Length, energy.Length, nameof(energy));
            Check.EmptyOrSameLength(points.Length, delaySeconds.Length, nameof(delaySeconds));
            this.points = points;
            this.normals = normals;
            this.energy = energy;
            this.delaySeconds = delaySeconds;
        }

        /// <summary>From whichever handle is not null. The result's pointers would outlast the pins, so it is dropped.</summary>
        internal unsafe int CopyFrom(SonoEmitter emitter, SonoListener listener)
        {
            SonoVisualisation set;
            fixed (SonoVector3F* pointsAt = points, normalsAt = normals)
            fixed (float* energyAt = energy, delayAt = delaySeconds)
            {
                var arrays = new SonoVisualisationArrays
                {
                    Points = pointsAt,
                    Normals = normalsAt,
                    Energy = energyAt,
                    DelaySeconds = delayAt,
                    Capacity = (uint)points.Length,
                };
                Check.Ok(listener.IsNull
                    ? Native.sono_emitter_copy_visualisation(emitter, &arrays, &set)
                    : Native.sono_listener_copy_visualisation(listener, &arrays, &set));
            }
            return (int)set.Count;
        }
    }

    public unsafe partial struct SonoEmitter
    {
        /// <summary>Copies as much of the newest set of points as there is room for, and returns how many it copied.</summary>
        public readonly int CopyVisualisation(SonoPointSpans room) => room.CopyFrom(this, default);

        /// <summary>
        /// Has the background thread write each set of points to native memory, such as a mapped buffer. That must stay
        /// valid until it is replaced, taken away with zero, or the emitter is destroyed.
        /// </summary>
        public readonly void SetVisualisationBuffer(IntPtr points, uint capacity) =>
            Check.Ok(Native.sono_emitter_set_visualisation_buffer(this, (SonoVector3F*)points, capacity));

        /// <summary>Limits the listeners that its trails look for. An empty span is none.</summary>
        public readonly void SetDestinations(ReadOnlySpan<SonoListener> listeners)
        {
            SonoListener none;
            fixed (SonoListener* at = listeners.Pinnable())
                Check.Ok(Native.sono_emitter_set_destinations(this, at == null ? &none : at, (uint)listeners.Length));
        }

        /// <summary>Has its trails look for every listener, as they do at first.</summary>
        public readonly void ResetDestinations() => Check.Ok(Native.sono_emitter_set_destinations(this, null, 0));
    }

    public unsafe partial struct SonoListener
    {
        /// <inheritdoc cref="SonoEmitter.CopyVisualisation"/>
        public readonly int CopyVisualisation(SonoPointSpans room) => room.CopyFrom(default, this);

        /// <summary>As <see cref="SonoEmitter.SetVisualisationBuffer"/>.</summary>
        public readonly void SetVisualisationBuffer(IntPtr points, uint capacity) =>
            Check.Ok(Native.sono_listener_set_visualisation_buffer(this, (SonoVector3F*)points, capacity));

        /// <summary>Limits the emitters that its trails look for. An empty span is none.</summary>
        public readonly void SetDestinations(ReadOnlySpan<SonoEmitter> emitters)
        {
            SonoEmitter none;
            fixed (SonoEmitter* at = emitters.Pinnable())
                Check.Ok(Native.sono_listener_set_destinations(this, at == null ? &none : at, (uint)emitters.Length));
        }

        /// <summary>Has its trails look for every emitter, as they do at first.</summary>
        public readonly void ResetDestinations() => Check.Ok(Native.sono_listener_set_destinations(this, null, 0));
    }
}
