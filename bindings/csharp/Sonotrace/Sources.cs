using System;

namespace Sonotrace
{
    public unsafe partial struct SonoListener
    {
        /// <summary>In third person: the position that apparent positions are relative to. Null is the listener's own.</summary>
        public readonly void SetCamera(SonoVector3D? camera)
        {
            SonoVector3D position = camera.GetValueOrDefault();
            Check.Ok(Native.sono_listener_set_camera(this, camera.HasValue ? &position : null));
        }
    }

    public unsafe partial struct SonoEmitter
    {
        /// <summary>
        /// Copies the path's points, from the listener to the emitter, as far as there is room. It returns how many
        /// there are: 0 with no path, and 2 in plain view.
        /// </summary>
        public readonly int GetPath(SonoListener listener, Span<SonoVector3D> points)
        {
            uint count;
            fixed (SonoVector3D* pointsAt = points)
                Check.Ok(Native.sono_emitter_get_path(this, listener, pointsAt, (uint)points.Length, &count));
            return (int)count;
        }

        /// <summary>
        /// Why the emitter sounds as it does to this listener. The result's counts are of all that there is, and a span
        /// with less room gets the first entries.
        /// </summary>
        public readonly SonoExplanation Explain(
            SonoListener listener,
            Span<SonoLine> lines = default,
            Span<SonoWall> walls = default,
            Span<SonoVector3D> path = default)
        {
            SonoExplanation explanation;
            fixed (SonoLine* linesAt = lines)
            fixed (SonoWall* wallsAt = walls)
            fixed (SonoVector3D* pathAt = path)
            {
                var arrays = new SonoExplanationArrays
                {
                    Lines = linesAt,
                    LineCapacity = (uint)lines.Length,
                    Walls = wallsAt,
                    WallCapacity = (uint)walls.Length,
                    Path = pathAt,
                    PathCapacity = (uint)path.Length,
                };
                Check.Ok(Native.sono_emitter_explain(this, listener, &arrays, &explanation));
            }
            return explanation;
        }
    }
}
