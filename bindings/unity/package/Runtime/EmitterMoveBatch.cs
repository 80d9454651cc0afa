using System;

namespace Sonotrace.Unity
{
    /// <summary>Batches a frame's emitter moves into one native call. On Mono, a P/Invoke costs more than a move.</summary>
    internal sealed class EmitterMoveBatch
    {
        private SonoEmitter[] emitters = new SonoEmitter[64];
        private SonoVector3D[] positions = new SonoVector3D[64];
        private int count;

        public void Add(SonoEmitter emitter, SonoVector3D position)
        {
            // An invalid position would fail the whole batch, so it is sent, and rejected, separately.
            if (!(Math.Abs(position.X) + Math.Abs(position.Y) + Math.Abs(position.Z) <= Sono.MaxCoordinate))
            {
                emitter.SetPosition(position);
                return;
            }
            if (count == emitters.Length)
            {
                Array.Resize(ref emitters, 2 * count);
                Array.Resize(ref positions, 2 * count);
            }
            emitters[count] = emitter;
            positions[count++] = position;
        }

        public void Flush(SonoWorld world)
        {
            int length = count;
            count = 0;
            if (length > 0) world.SetEmitterPositions(emitters.AsSpan(0, length), positions.AsSpan(0, length));
        }
    }
}
