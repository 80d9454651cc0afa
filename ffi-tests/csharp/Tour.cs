using System;
using System.IO;
using System.Runtime.InteropServices;
using Sonotrace;
using static Expect;

static class Tour
{
    static int Main(string[] arguments) => Harness.Run(arguments, test => test());

    [Test]
    static void AWallHidesTheSoundAndAPathGoesRoundIt()
    {
        using var wall = new Wall();
        SonoPropagation heard = wall.Settle();
        Equal((heard.Status, heard.Occlusion, heard.OcclusionState), (SonoStatus.Ready, 1f, SonoOcclusionState.Blocked));
        Equal(heard.LinesHit, heard.LinesCast);
        Near(heard.WallLossDb.Mid, 40, 0.1);
        Near(heard.Permeation, 0.5, 0.01);
        True(heard.HasPath);
        Near(heard.PathLength, 10, 0.05);
        Near(heard.BendDegrees, 106.26, 1);
        Near(heard.Obstruction, 0.462, 0.01);
        Near(heard.Direction.X, -0.6, 0.01);
        Near(heard.Direction.Z, 0.8, 0.01);
        Near(heard.ApparentPosition.Z, 4, 0.1);
        True(heard.Gain[0] > heard.Gain[2] && heard.Gain[2] > 0);

        Span<SonoVector3D> path = stackalloc SonoVector3D[8];
        Equal(wall.Emitter.GetPath(wall.Listener, default), 3);
        Equal(wall.Emitter.GetPath(wall.Listener, path), 3);
        Near(path[1].Z, 0, 0.05);

        wall.Listener.SetCamera(new SonoVector3D(3, 0, -14));
        Near(wall.Settle().ApparentPosition.Z, -6, 0.1);
        wall.Listener.SetCamera(null);
        Near(wall.Settle().ApparentPosition.Z, 4, 0.1);
    }

    [Test]
    static void TheWallSlidesAwayWhileBothEndsStandStill()
    {
        using var wall = new Wall();
        wall.Settle();
        SonoTransform moved = SonoGeometryDef.Default.Transform;
        moved.Position.Z = -20;
        wall.World.SetGeometryTransforms(new[] { wall.Sheet }, new[] { moved });
        wall.World.Commit(1f / 60);
        True(wall.World.Wait(60_000));
        SonoPropagation heard = wall.Emitter.GetPropagation(wall.Listener);
        Equal((heard.Occlusion, heard.Obstruction), (0f, 0f));
        True(wall.World.GetStats().RaysCast > 0);
    }

    [Test]
    static void TrailsGiveEnergyAmbienceAndReverb()
    {
        using var wall = new Wall();
        SonoRays rays = wall.Listener.GetRays();
        (rays.OcclusionRayCount, rays.OcclusionBounceCount, rays.PermeationRayCount, rays.PermeationBounceCount) = (512, 8, 128, 3);
        (rays.ReverbRayCount, rays.ReverbBounceCount, rays.AmbiencePermeation) = (256, 16, true);
        wall.Listener.SetRays(rays);
        SonoPropagation heard = wall.Settle();
        Equal(heard.OcclusionEnergy.Mid, 0f);
        True(heard.PermeationEnergy.Low > heard.PermeationEnergy.High);
        SonoAmbience ambience = wall.Listener.GetAmbience();
        True(ambience.Ready && ambience.OcclusionEnergy.Mid > 0.9 && ambience.Direction.X >= 0);
        Near(ambience.PermeationEnergy.Mid, 1, 0.001);
        Near(ambience.Volume.Mid, 1, 0.001);
        True(wall.Listener.GetReverb().DecaySeconds.Mid < 0.3);

        SonoFormulaDef formula = SonoFormulaDef.Default;
        formula.Kind = SonoFormulaKind.Curves;
        formula.OcclusionCurve = formula.PermeationCurve = new SonoCurve(new[] { 0f, 0.5f }, new[] { 0f, 0.125f });
        wall.World.SetAmbienceFormula(formula);
        wall.Listener.SetDestinations(default);
        Equal(wall.Settle().PermeationEnergy.Low, 0f);
        Near(wall.Listener.GetAmbience().Volume.Mid, 0.25, 0.001);
        wall.Listener.ResetDestinations();
        Equal(wall.Settle().PermeationEnergy.Low, heard.PermeationEnergy.Low);
    }

    [Test]
    static void PointsArePaintedOnTheSheet()
    {
        using var wall = new Wall();
        SonoRays rays = wall.Emitter.GetRays();
        (rays.VisualisationRayCount, rays.VisualisationBounceCount) = (32, 2);
        wall.Emitter.SetRays(rays);
        SonoVector3F[] points = new SonoVector3F[64], normals = new SonoVector3F[64];
        GCHandle pin = GCHandle.Alloc(points, GCHandleType.Pinned);
        wall.Emitter.SetVisualisationBuffer(pin.AddrOfPinnedObject(), 64);
        wall.Settle();
        SonoVisualisation painted = wall.Emitter.GetVisualisation();
        True(painted.Count > 8 && painted.Count <= 16, "under half of the rays meeting the sheet");
        Near(points[painted.Offset].X, 0, 0.02);
        True(points[painted.Offset].Z < 0);
        wall.Emitter.SetVisualisationBuffer(IntPtr.Zero, 0);
        pin.Free();

        wall.Settle();
        Equal(wall.Emitter.CopyVisualisation(new SonoPointSpans(points, normals)), (int)painted.Count);
        Near(normals[0].X, -1, 1e-3);
        Equal(wall.Emitter.CopyVisualisation(new SonoPointSpans(points.AsSpan(0, 3))), 3);
    }

    [Test]
    static void AnExplanationNamesTheWall()
    {
        using var wall = new Wall();
        wall.Settle();
        var walls = new SonoWall[4];
        var lines = new SonoLine[Sono.MaxLines];
        SonoExplanation why = wall.Emitter.Explain(wall.Listener, lines, walls);
        Equal((why.LineCount, why.WallCount), (16u, 1u));
        Equal((walls[0].UserId, walls[0].Geometry, walls[0].Sheet, lines[15].Blocked), (77ul, wall.Sheet, true, true));
        Near(walls[0].LossDb.High, 50, 0.1);
    }

    [Test]
    static void AHeightfieldBlocksExceptAtItsHoles()
    {
        using var wall = new Wall();
        SonoHeightfieldDef grid = SonoHeightfieldDef.Default;
        (grid.Columns, grid.Rows, grid.ColumnSpacing, grid.RowSpacing) = (3, 2, 10, 10);
        SonoGeometryDef ground = SonoGeometryDef.Default;
        ground.Mesh = wall.World.CreateHeightfield(grid, new float[6], new byte[] { 0, Sono.Hole }, new[] { wall.Material });
        wall.World.CreateGeometry(ground);
        foreach ((double x, double loss) in new[] { (4.0, 40.0), (14.0, 0.0) })
        {
            wall.Listener.Teleport(new SonoVector3D(x, 2, 5));
            wall.Emitter.Teleport(new SonoVector3D(x, -2, 5));
            Near(wall.Settle().WallLossDb.Mid, loss, 0.1);
        }
    }

    [Test]
    static void SmallStructsComeBackWholeInRegisters()
    {
        SonoSpace unreal = SonoSpace.For(SonoSpacePreset.Unreal), blender = SonoSpace.For(SonoSpacePreset.Blender);
        Equal((unreal.UnitsPerMetre, unreal.Up, unreal.RightHanded), (100.0, SonoUp.Z, false));
        Equal((blender.UnitsPerMetre, blender.Up, blender.RightHanded), (1.0, SonoUp.Z, true));
        Equal(Sono.NameOf(SonoPreset.AcousticPanel), "acoustic_panel");
        Equal(Sono.NameOf((SonoPreset)Sono.PresetCount), null);
    }

    [Test]
    static void BadInputIsRefusedByName()
    {
        using var wall = new Wall();
        const SonoResult bad = SonoResult.ErrorInvalidArgument;
        Refused(bad, "position", () => wall.Listener.SetPosition(new SonoVector3D(double.NaN, 0, 0)));
        Refused(bad, "def", () => wall.World.CreateEmitter(new SonoEmitterDef()));
        Refused(bad, "positions", () => wall.World.SetEmitterPositions(new[] { wall.Emitter }, default));
        Refused(bad, "results", () => wall.Listener.GetPropagations(new[] { wall.Emitter }, default));
        Refused(bad, "vertex_stride", () => wall.World.CreateMesh<float, int>(new float[9], new int[3]));
        Refused(bad, "triangleMaterials", () => wall.World.CreateMesh<SonoVector3F, int>(new SonoVector3F[3], new int[6], default, new ushort[1]));
        Refused(bad, "normals", () => new SonoPointSpans(new SonoVector3F[2], new SonoVector3F[1]));
        Refused(bad, "energy", () => new SonoCurve(new float[9], new float[9]));
        SonoHeightfieldDef grid = SonoHeightfieldDef.Default;
        (grid.Columns, grid.Rows) = (3, 3);
        Refused(bad, "heights has 8 entries, and must have 3 × 3", () => wall.World.CreateHeightfield(grid, new float[8]));
        Refused(bad, "cells", () => wall.World.CreateHeightfield(grid, new float[9], new byte[3]));
        Equal(wall.Settle().Occlusion, 1f);
    }

    [Test]
    static void HandlesOutliveWhatTheyName()
    {
        var wall = new Wall();
        wall.Emitter.Dispose();
        wall.Emitter.Dispose();
        Refused(SonoResult.ErrorInvalidHandle, "emitter", () => wall.Emitter.SetPosition(default));
        wall.Dispose();
        wall.Dispose();
        wall.Listener.Dispose();
        default(SonoMesh).Dispose();
        Refused(SonoResult.ErrorInvalidHandle, "world", () => wall.World.Commit(0));
        NoThreads();
    }

    [Test]
    static void ACaptureTakesAnyPath()
    {
        string path = Path.Combine(Path.GetTempPath(), $"sonotrace größe {Guid.NewGuid()}.sono");
        using var wall = new Wall();
        wall.World.StartCapture(path);
        wall.Settle();
        wall.World.StopCapture();
        True(new FileInfo(path).Length > 0);
        File.Delete(path);
    }

    [Test]
    static void TheManualsFirstSamplePrintsWhatItSays()
    {
        (TextWriter console, var printed) = (Console.Out, new StringWriter());
        Console.SetOut(printed);
        FirstSound.Run();
        Console.SetOut(console);
        Equal(printed.ToString().Trim(), "occlusion 1, path 10 m");
    }

    [Test]
    static void AFrameMakesNoGarbage()
    {
        using var wall = new Wall();
        SonoEmitter[] emitters = { wall.Emitter };
        var positions = new SonoVector3D[1];
        var results = new SonoPropagation[1];
        var points = new SonoVector3F[16];
        var walls = new SonoWall[4];
        wall.Settle();
        NoGarbage(frame =>
        {
            positions[0] = new SonoVector3D(-3, 0, -4 + frame * 0.001);
            wall.World.SetEmitterPositions(emitters, positions);
            wall.Listener.SetPosition(Wall.ListenerAt);
            wall.Listener.SetCamera(Wall.ListenerAt);
            wall.Sheet.SetTransform(SonoGeometryDef.Default.Transform);
            wall.World.CreateEmitter(SonoEmitterDef.Default).Dispose();
            wall.World.Commit(1f / 60);
            wall.Listener.GetPropagations(emitters, results);
            wall.Listener.GetAmbience();
            wall.Listener.GetReverb();
            wall.Emitter.CopyVisualisation(new SonoPointSpans(points));
            wall.Emitter.Explain(wall.Listener, default, walls);
            wall.World.GetStats();
            wall.World.TryPollLog(out _, out _);
        });
    }
}
