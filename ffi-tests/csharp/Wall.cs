using System;
using Sonotrace;

/// <summary>A sheet in the plane x = 0 that ends at z = 0, between a listener and an emitter 3 m to each side.</summary>
sealed class Wall : IDisposable
{
    public static readonly SonoVector3D ListenerAt = new SonoVector3D(3, 0, -4), EmitterAt = new SonoVector3D(-3, 0, -4);

    public readonly SonoWorld World;
    public readonly SonoMaterial Material;
    public readonly SonoGeometry Sheet;
    public readonly SonoListener Listener;
    public readonly SonoEmitter Emitter;

    public Wall()
    {
        SonoWorldDef world = SonoWorldDef.Default;
        (world.Threads, world.BudgetMs, world.SmoothingSeconds, world.AirAbsorption) = (1, 0, 0, 0);
        World = SonoWorld.Create(world);

        SonoMaterialDef material = SonoMaterialDef.For(SonoPreset.Concrete);
        (material.Thickness, material.Scattering) = (0.2f, 0.5f);
        (material.Absorption, material.LossDb) = (new SonoBands(0.1f, 0.1f, 0.1f), new SonoBands(30, 40, 50));
        Material = World.CreateMaterial(material);

        SonoVector3F[] corners = { new(0, -50, -50), new(0, 50, -50), new(0, 50, 0), new(0, -50, 0) };
        SonoGeometryDef sheet = SonoGeometryDef.Default;
        sheet.Mesh = World.CreateMesh<SonoVector3F, ushort>(corners, new ushort[] { 0, 1, 2, 0, 2, 3 });
        (sheet.Material, sheet.UserId) = (Material, 77);
        Sheet = World.CreateGeometry(sheet);

        SonoListenerDef listener = SonoListenerDef.Default;
        listener.Position = ListenerAt;
        Listener = World.CreateListener(listener);

        SonoEmitterDef emitter = SonoEmitterDef.Default;
        emitter.Position = EmitterAt;
        (emitter.Settings.OcclusionQuality, emitter.Settings.MaxDistance) = (SonoQuality.Ultra, 100);
        Emitter = World.CreateEmitter(emitter);
    }

    public SonoPropagation Settle()
    {
        Expect.True(World.Settle(60_000), "settling in time");
        return Emitter.GetPropagation(Listener);
    }

    public void Dispose() => World.Dispose();
}
