using System;
using System.Runtime.InteropServices;
using Sonotrace;

/// <summary>The game thread's share of a frame, through the safe layer. frame.c makes the same calls.</summary>
static class Frame
{
    const int WarmFrames = 200, Frames = 600, ThreadClock = 3;

    static void Main()
    {
        foreach (bool inArrays in new[] { true, false })
        foreach (int count in new[] { 1, 256, 4096 })
            Console.Write($"{MedianFrame(count, inArrays),10:0.0}");
        Console.WriteLine();
    }

    static double MedianFrame(int count, bool inArrays)
    {
        using SonoWorld world = SonoWorld.Create(SonoWorldDef.Default);
        SonoListener listener = world.CreateListener(SonoListenerDef.Default);
        var (emitters, positions, results) = (new SonoEmitter[count], new SonoVector3D[count], new SonoPropagation[count]);
        for (int i = 0; i < count; i++) emitters[i] = world.CreateEmitter(SonoEmitterDef.Default);
        var times = new double[Frames];
        for (int frame = -WarmFrames; frame < Frames; frame++)
        {
            for (int i = 0; i < count; i++) positions[i] = new SonoVector3D(i % 64, frame * 0.025, i / 64);
            double start = Microseconds();
            if (inArrays) world.SetEmitterPositions(emitters, positions);
            for (int i = 0; !inArrays && i < count; i++) emitters[i].SetPosition(positions[i]);
            world.Commit(1f / 60);
            if (inArrays) listener.GetPropagations(emitters, results);
            for (int i = 0; !inArrays && i < count; i++) results[i] = emitters[i].GetPropagation(listener);
            if (frame >= 0) times[frame] = Microseconds() - start;
            world.Wait(60_000);
        }
        Array.Sort(times);
        return times[Frames / 2];
    }

    static double Microseconds()
    {
        clock_gettime(ThreadClock, out Time now);
        return now.Seconds * 1e6 + now.Nanoseconds / 1e3;
    }

    [StructLayout(LayoutKind.Sequential)]
    struct Time { public long Seconds, Nanoseconds; }

    [DllImport("libc.so.6")] static extern int clock_gettime(int clock, out Time time);
}
