using System;
using System.Collections.Generic;

namespace Sonotrace
{
    public unsafe partial struct SonoWorld
    {
        /// <summary>
        /// Starts a world's threads. A world that has not been disposed of by the time that its domain is unloaded, or
        /// the process ends, is destroyed then.
        /// </summary>
        public static SonoWorld Create(in SonoWorldDef def)
        {
            uint version = Native.sono_abi_version();
            if (version != Sono.AbiVersion)
                throw new SonoException(SonoResult.ErrorInvalidState,
                    $"the loaded library has ABI version {version}, and these bindings need {Sono.AbiVersion}");
            SonoWorld world;
            fixed (SonoWorldDef* defAt = &def)
                Check.Ok(Native.sono_world_create(defAt, &world));
            LiveWorlds.Add(world);
            return world;
        }

        /// <summary>Joins the world's threads and frees all that it owns, unless it has gone already.</summary>
        public readonly void Dispose()
        {
            if (LiveWorlds.Remove(this)) Check.Gone(Native.sono_world_destroy(this));
        }

        /// <summary>Waits until the latest commit's update is published. False if the time ran out.</summary>
        public readonly bool Wait(uint timeoutMs) => Check.InTime(Native.sono_world_wait(this, timeoutMs));

        /// <summary>
        /// Commits, then waits until the level is built and every result is that of a fresh world in the same state.
        /// For loading screens and tests. False if the time ran out, and then the work goes on.
        /// </summary>
        public readonly bool Settle(uint timeoutMs) => Check.InTime(Native.sono_world_settle(this, timeoutMs));

        /// <summary>Takes the oldest entry from the world's log. With none, it allocates nothing.</summary>
        public readonly bool TryPollLog(out SonoLogKind kind, out string message)
        {
            SonoLogEntry entry;
            Check.Ok(Native.sono_world_poll_log(this, &entry));
            kind = entry.Kind;
            message = kind == SonoLogKind.None ? null : Utf8.Decode(entry.Message);
            return message != null;
        }
    }

    /// <summary>A native library outlives a domain, and so would its threads.</summary>
    internal static class LiveWorlds
    {
        private static readonly List<SonoWorld> Worlds = new List<SonoWorld>();

        static LiveWorlds()
        {
            AppDomain.CurrentDomain.DomainUnload += DisposeAll;
            AppDomain.CurrentDomain.ProcessExit += DisposeAll;
        }

        public static void Add(SonoWorld world)
        {
            lock (Worlds) Worlds.Add(world);
        }

        public static bool Remove(SonoWorld world)
        {
            lock (Worlds) return Worlds.Remove(world);
        }

        private static void DisposeAll(object sender, EventArgs arguments)
        {
            SonoWorld[] left;
            lock (Worlds) left = Worlds.ToArray();
            foreach (SonoWorld world in left) world.Dispose();
        }
    }
}
