using System.Linq;
using Sonotrace;
using Sonotrace.Unity;
using UnityEngine;
using static Expect;
using static TestScene;

/// <summary>Each kind of collider, measured by a ray's entry and exit points.</summary>
static class Colliders
{
    static void ExpectInterval(Vector3 through, int axis, float from, float to, float tolerance = 0.001f)
    {
        Vector3 along = V(axis == 0 ? 30 : 0, axis == 1 ? 30 : 0, axis == 2 ? 30 : 0);
        SonoWall wall = TraceWalls(through - along, through + along).Single();
        Near(wall.Entry.ToUnity()[axis], from, tolerance, $"the entry along axis {axis}");
        Near(wall.Exit.ToUnity()[axis], to, tolerance, $"the exit along axis {axis}");
    }

    static void ImportScene()
    {
        CreateWorld(world => world.gather.skipInvisible = false);
        Player.RunFrames();
    }

    [Test]
    static void ABoxIsOffsetScaledRotatedAndMirrored()
    {
        BoxCollider box = Create<BoxCollider>(V(10, 0, 0));
        (box.center, box.size) = (V(1, 0, 0), V(1, 2, 3));
        (box.transform.localScale, box.transform.rotation) = (V(2, 1, -2), Quaternion.Euler(0, 90, 0));
        ImportScene();
        // A rotation of 90° about Y maps X to -Z.
        ExpectInterval(V(10, 0.1f, -2.2f), 0, 7, 13);
        ExpectInterval(V(10.3f, 0, -2.2f), 1, -1, 1);
        ExpectInterval(V(10.3f, 0.1f, 0), 2, -3, -1);
        True(!TraceWalls(V(0, 0.1f, -2.2f), V(20, 0.1f, -2.2f))[0].Sheet, "a mirrored box still being solid");
    }

    [Test]
    static void ASphereTakesItsLargestScale()
    {
        SphereCollider sphere = Create<SphereCollider>(V(0, 5, 0));
        (sphere.center, sphere.transform.localScale) = (V(0, 0, 1), V(1, -4, 2));
        ImportScene();
        ExpectInterval(V(0, 5, 2), 0, -2, 2, 0.08f);
        ExpectInterval(V(0, 5, 2), 2, 0, 4, 0.08f);
    }

    [Test]
    static void ACapsuleLiesAlongItsAxisAndStaysRound()
    {
        CapsuleCollider capsule = Create<CapsuleCollider>();
        (capsule.height, capsule.transform.localScale) = (6, V(1, 2, 3));
        ImportScene();
        foreach ((int axis, float halfLength, float radius) in new[] { (0, 3f, 1.5f), (1, 6f, 1.5f), (2, 9f, 1f) })
        {
            capsule.direction = axis;
            Player.RunFrames();
            ExpectInterval(default, axis, -halfLength, halfLength, 0.06f);
            ExpectInterval(default, (axis + 1) % 3, -radius, radius, 0.06f);
        }
        capsule.height = 0.1f;
        Player.RunFrames();
        ExpectInterval(default, 2, -1, 1, 0.06f);
    }

    [Test]
    static void AMeshIsShearedByItsParentAndSharedByItsCopies()
    {
        Mesh sheet = CreateQuadMesh();
        Transform parent = Create<Transform>();
        parent.localScale = V(2, 1, 1);
        Create<MeshCollider>(default, parent, mesh => (mesh.sharedMesh, mesh.transform.localRotation) = (sheet, Quaternion.Euler(0, 45, 0)));
        for (int copy = 1; copy <= 10; copy++) Create<MeshCollider>(V(0, 5 * copy, 0)).sharedMesh = sheet;
        ImportScene();
        ExpectInterval(V(0, 0.3f, 0.5f), 0, 1, 1);
        Equal((World.GetStats().Geometries, World.GetStats().Meshes, sheet.readCount), (11u, 1u, 1));
    }

    [Test]
    static void QuadsAreImportedAndLinesAreNot()
    {
        Mesh quads = CreateQuadMesh(), lines = CreateQuadMesh();
        (quads.topology, quads.subMeshes) = (MeshTopology.Quads, new[] { new[] { 0, 1, 5, 4 } });
        lines.topology = MeshTopology.Lines;
        Create<MeshCollider>().sharedMesh = quads;
        Create<MeshCollider>(V(0, 0, 5)).sharedMesh = lines;
        Create<MeshCollider>(V(0, 0, 10));
        Create<WheelCollider>(V(0, 0, 10));
        ImportScene();
        Equal((CountWallsAt(0.8f, -0.5f), CountWallsAt(-0.8f, 0.5f), CountWallsAt(5, 0.5f), CountWallsAt(10)), (1, 1, 0, 0));
    }

    [Test]
    static void AnEditedMeshIsReadAgain()
    {
        MeshCollider collider = Create<MeshCollider>();
        Mesh sheet = collider.sharedMesh = CreateQuadMesh();
        ImportScene();
        sheet.SetVertices(sheet.vertices.Select(vertex => vertex + V(1, 0, 0)).ToList());
        Player.RunFrames();
        ExpectInterval(V(0, 0.5f, 0.2f), 0, 1, 1);
        sheet.subMeshes = new[] { sheet.subMeshes[0] };
        Simulation.Current.Refresh(collider.gameObject);
        Equal((CountWallsAt(0.2f, 0.5f), CountWallsAt(0.2f, -0.5f), World.GetStats().Meshes), (0, 1, 1u));
    }

    [Test]
    static void ATerrainHasItsHeightsAndHolesAndFollowsEdits()
    {
        // A ramp that rises along X alone, with a hole in the cell of the second column and the first row.
        var data = new TerrainData
        {
            size = V(20, 8, 40),
            heights = new[,] { { 0, 0.5f, 1 }, { 0, 0.5f, 1 }, { 0, 0.5f, 1f } },
            solid = new[,] { { true, false }, { true, true } },
        };
        Terrain terrain = Create<Terrain>(V(100, 1, 200));
        terrain.Add<TerrainCollider>().terrainData = data;
        terrain.transform.rotation = Quaternion.Euler(0, 90, 0);
        ImportScene();
        ExpectInterval(V(105, 0, 232), 1, 3, 3);
        ExpectInterval(V(115, 0, 232), 1, 7, 7);
        Equal(TraceWalls(V(115, 20, 212), V(115, -20, 212)).Length, 0);
        Equal(TraceWalls(V(105, 20, 212), V(105, -20, 212))[0].Preset, SonoPreset.Soil);

        void ApplyEdit()
        {
            Player.RunFrames(20);
            True(World.Settle(60_000));
            Player.RunFrames();
        }

        data.heights = new float[3, 3];
        TerrainCallbacks.ChangeHeights(terrain);
        ApplyEdit();
        ExpectInterval(V(115, 0, 232), 1, 1, 1);
        data.solid[0, 1] = true;
        TerrainCallbacks.ChangeTexture(terrain, "holes");
        ApplyEdit();
        ExpectInterval(V(115, 0, 212), 1, 1, 1);
        Equal((World.GetStats().Geometries, World.GetStats().Meshes), (1u, 1u));
    }

    [Test]
    static void RenderMeshesAreImportedOnRequestAtTheFinestLod()
    {
        SonotraceGeometry root = Create<SonotraceGeometry>(configure: geometry => geometry.source = SonotraceGeometry.Source.RenderMeshes);
        Renderer[] levels = new[] { 1, 2 }.Select(x => Create<MeshFilter>(V(x, 0, 0), root, filter => filter.sharedMesh = CreateQuadMesh()).Add<MeshRenderer>()).ToArray<Renderer>();
        root.Add<LODGroup>().levels = levels.Select(level => new LOD { renderers = new[] { level } }).ToArray();
        root.Add<BoxCollider>();
        Create<MeshFilter>(V(5, 0, 0)).sharedMesh = CreateQuadMesh();
        ImportScene();
        ExpectInterval(V(0, 0.3f, 0.2f), 0, 1, 1);
    }

    [Test]
    static void AnInvalidMeshIsLoggedOnceAndOthersAreImported()
    {
        Mesh broken = Create<MeshCollider>().sharedMesh = CreateQuadMesh();
        broken.vertices[2] = V(float.NaN, 0, 0);
        CreateWall();
        ImportScene();
        Player.RunFrames(5);
        ExpectLogMessage("Sheet: this does not block sound: def.vertices[2]");
        Equal(CountWallsAt(-4), 1);
    }

#if UNITY_EDITOR
    [Test]
    static void TheEditorReadsAMeshThatIsNotReadable()
    {
        (Create<MeshCollider>().sharedMesh = CreateQuadMesh()).isReadable = false;
        ImportScene();
        Equal(CountWallsAt(0.2f, 0.5f), 1);
    }
#else
    [Test]
    static void APlayerReadsAnUnreadableMeshFromItsCopyOrTheGpu()
    {
        Mesh[] meshes = Enumerable.Range(0, 4).Select(index => Create<MeshCollider>(V(0, 0, 5 * index)).sharedMesh = CreateQuadMesh()).ToArray();
        Create<SonotraceMeshStore>(configure: store => (store.meshes, store.copies) = (new[] { meshes[0] }, new[] { MeshReader.ReadTriangles(meshes[0]) }));
        foreach (Mesh mesh in meshes) mesh.isReadable = false;
        SystemInfo.graphicsDeviceType = UnityEngine.Rendering.GraphicsDeviceType.Vulkan;
        meshes[0].format = meshes[3].format = UnityEngine.Rendering.VertexAttributeFormat.UNorm8;
        (meshes[2].format, meshes[2].indexFormat) = (UnityEngine.Rendering.VertexAttributeFormat.Float16, UnityEngine.Rendering.IndexFormat.UInt32);
        ImportScene();
        ExpectLogMessage("Sheet: this mesh cannot be read");
        foreach (float y in new[] { -0.5f, 0.5f })
            Equal((CountWallsAt(0.9f, y), CountWallsAt(5.9f, y), CountWallsAt(10.9f, y), CountWallsAt(11.1f, y), CountWallsAt(15.9f, y)), (1, 1, 1, 0, 0));
    }

    [Test]
    static void ScenesShareOneUnmanagedCopyOfAMeshUntilTheLastUnloads()
    {
        Mesh mesh = CreateQuadMesh();
        SonotraceMeshStore[] stores = Enumerable.Range(0, 2).Select(_ =>
            Create<SonotraceMeshStore>(configure: store => (store.meshes, store.copies) = (new[] { mesh }, new[] { MeshReader.ReadTriangles(mesh) }))).ToArray();
        mesh.isReadable = false;
        SystemInfo.graphicsDeviceType = UnityEngine.Rendering.GraphicsDeviceType.Null;
        Equal((stores.Count(store => store.copies != null), Unity.Collections.NativeArray<Vector3>.liveCount), (0, 1));
        Object.DestroyImmediate(stores[0].gameObject);
        stores[1].gameObject.SetActive(false);
        Create<MeshCollider>().sharedMesh = mesh;
        ImportScene();
        Equal(CountWallsAt(0.2f, 0.5f), 1);
        Object.DestroyImmediate(stores[1].gameObject);
        Equal(Unity.Collections.NativeArray<Vector3>.liveCount, 0);
    }

    [Test]
    static void StaticBatchingDoesNotChangeARenderMesh()
    {
        MeshFilter filter = Create<MeshFilter>();
        filter.Add<SonotraceGeometry>().source = SonotraceGeometry.Source.RenderMeshes;
        filter.sharedMesh = new Mesh { name = "Combined Mesh", isReadable = false };
        Create<SonotraceMeshStore>(configure: store => (store.filters, store.filterMeshes) = (new[] { filter }, new[] { CreateQuadMesh() }));
        ImportScene();
        Equal(CountWallsAt(0.2f, 0.5f), 1);
    }
#endif
}
