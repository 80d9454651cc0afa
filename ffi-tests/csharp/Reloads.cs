#if MONO
using System;
using static Expect;

/// <summary>Unity's editor unloads the domain of its scripts like this, and keeps native libraries loaded.</summary>
static class Reloads
{
    [Test]
    static void TwentyDomainReloadsLeaveNoThread()
    {
        for (int reload = 0; reload < 20; reload++)
        {
            AppDomain domain = AppDomain.CreateDomain("scripts");
            domain.DoCallBack(AbandonAWorldAtWork);
            True(Threads() > 0, "the abandoned world having threads");
            AppDomain.Unload(domain);
            NoThreads();
        }
    }

    static void AbandonAWorldAtWork()
    {
        var wall = new Wall();
        wall.Settle();
        wall.Listener.Teleport(default);
        wall.World.Commit(1f / 60);
    }
}
#endif
