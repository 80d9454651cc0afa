using System.Linq;
using FMODUnity;
using Sonotrace;
using Sonotrace.Unity;
using UnityEngine;
using UnityEngine.SceneManagement;
using static Expect;
using static TestScene;
using Source = Sonotrace.Unity.SonotraceGeometry.Source;

static class GeometryImport
{
    [Test]
    static void TriggersAndOtherLayersAreSkippedUntilTheyChange()
    {
        BoxCollider trigger = CreateCube(0), ignored = CreateCube(2);
        (trigger.isTrigger, ignored.gameObject.layer) = (true, 2);
        CreateCube(4).gameObject.layer = 9;
        CreateCube(6).gameObject.layer = 31;
        SonotraceWorld world = CreateWorld(settings => settings.gather.layers = Physics.DefaultRaycastLayers & ~(1 << 9));
        Player.RunFrames();
        Equal(CountWallsAtEach(0, 2, 4, 6), "0001");
        (trigger.isTrigger, ignored.gameObject.layer) = (false, 0);
        Player.RunFrames();
        Equal(CountWallsAtEach(0, 2, 4, 6), "1101");
        world.gather.layers = 1 << 9;
        world.Apply();
        Player.RunFrames();
        Equal(CountWallsAtEach(0, 2, 4, 6), "0010");
    }

    [Test]
    static void CharactersAndRagdollsAreSkipped()
    {
        CreateCube(0, Create<CharacterController>().WithRenderer());
        CreateCube(2).Add<NavMeshAgent>();
        Create<CapsuleCollider>(V(0, 0, 4)).WithRenderer().Add<Rigidbody>().constraints = RigidbodyConstraints.FreezeRotation;
        Rigidbody pelvis = CreateCube(6).Add<Rigidbody>();
        CreateCube(2, pelvis).Add<Rigidbody>().Add<CharacterJoint>().connectedBody = pelvis;
        Animator animated = Create<Animator>();
        Create<SkinnedMeshRenderer>(default, animated).rootBone = CreateCube(10, animated).transform;
        // An animated door, a barrel and the ship that carries the ragdoll are no characters.
        CreateCube(12, animated);
        Create<CapsuleCollider>(V(0, 0, 14)).WithRenderer().Add<Rigidbody>();
        pelvis.transform.SetParent(CreateCube(16).Add<Rigidbody>().transform, true);
        SonotraceWorld world = CreateWorld();
        Player.RunFrames();
        Equal(CountWallsAtEach(0, 2, 4, 6, 8, 10, 12, 14, 16), "000000111");
        world.gather.skipCharacters = false;
        world.Apply();
        Player.RunFrames();
        Equal(CountWallsAtEach(0, 2, 4, 6, 8, 10), "111111");
    }

    [Test]
    static void BlockingVolumesAreSkippedAndCollidersOfRenderedMeshesAreNot()
    {
        Create<BoxCollider>(V(0, 0, 0));
        CreateCube(2).GetComponent<Renderer>().enabled = false;
        Create<MeshRenderer>().transform.localScale = Vector3.one * 1000;
        Create<BoxCollider>(default, Create<MeshRenderer>(V(0, 0, 4)));
        Create<MeshRenderer>(default, Create<BoxCollider>(V(0, 0, 6)));
        Create<BoxCollider>(V(0, 0, 8));
        Create<MeshRenderer>(V(0.1f, 0, 8));
        Create<MeshCollider>(V(0, 0, 10)).sharedMesh = CreateQuadMesh();
        CreateWorld();
        Player.RunFrames();
        Equal(CountWallsAtEach(0, 2, 4, 6, 8, 10), "001111");
        Player.LoadScene();
        Create<MeshRenderer>();
        Player.RunFrames();
        Equal(CountWallsAtEach(0, 2), "10");
    }

    [Test]
    static void AGeometryComponentOverridesTheRules()
    {
        SonotraceGeometry forced = Create<SonotraceGeometry>(configure: geometry => geometry.source = Source.AllColliders);
        Create<BoxCollider>(default, forced).isTrigger = true;
        SonotraceGeometry hidden = CreateCube(2, forced).Add<SonotraceGeometry>();
        hidden.source = Source.Nothing;
        CreateWorld();
        Player.RunFrames();
        Equal(CountWallsAtEach(0, 2), "10");
        hidden.enabled = false;
        forced.sheets = true;
        forced.Apply();
        Player.RunFrames();
        Equal(CountWallsAtEach(0, 2), "22");
        Object.Destroy(forced);
        Player.RunFrames(2);
        Equal(CountWallsAtEach(0, 2), "01");
    }

    [Test]
    static void MaterialsComeFromComponentsThenListsThenNames()
    {
        static SonotraceMaterial CreateMaterialAsset(SonoPreset preset)
        {
            var asset = ScriptableObject.CreateInstance<SonotraceMaterial>();
            asset.preset = preset;
            return asset;
        }

        string[] names = { "M_BrickWall_02", "Tileable Plain", "acoustic-panels (Instance)", "Brick", "Brick", "Brick" };
        BoxCollider[] cubes = names.Select((name, index) => CreateCube(2 * index)).ToArray();
        foreach (int index in Enumerable.Range(0, names.Length)) cubes[index].GetComponent<Renderer>().sharedMaterials = new[] { CreateRenderMaterial(names[index]) };
        cubes[3].sharedMaterial = new PhysicMaterial { name = "WOOD" };
        SonotraceMaterial listed = CreateMaterialAsset(SonoPreset.Steel);
        listed.physicsMaterials = new[] { cubes[4].sharedMaterial = cubes[5].sharedMaterial = new PhysicMaterial { name = "Snow" } };
        cubes[5].Add<SonotraceGeometry>().material = CreateMaterialAsset(SonoPreset.Marble);
        MeshCollider window = Create<MeshCollider>(V(0, 0, 20), configure: mesh => mesh.sharedMesh = CreateQuadMesh()).WithRenderer();
        window.GetComponent<Renderer>().sharedMaterials = new[] { CreateRenderMaterial("Brick"), CreateRenderMaterial("Glass") };
        CreateWorld(world => (world.gather.materials, world.gather.defaultMaterial) = (new[] { null, listed }, CreateMaterialAsset(SonoPreset.Plaster)));
        Player.RunFrames();

        static SonoWall TraceWallAt(float z, float y = 0.2f) => TraceWalls(V(-9, y, z + 0.1f), V(9, y, z + 0.1f))[0];
        Equal(string.Join(" ", new[] { 0, 2, 4, 6, 8, 10 }.Select(z => TraceWallAt(z).Preset)), "Brick Plaster AcousticPanel Wood Steel Marble");
        Equal((TraceWallAt(20, -0.5f).Preset, TraceWallAt(20, 0.5f).Preset), (SonoPreset.Brick, SonoPreset.Glass));

        (listed.custom, listed.thickness, listed.lossDb) = (true, 1, new SonoBands(5, 10, 15));
        listed.Apply();
        Near(TraceWallAt(8).LossDb.Mid, 10, 0.01);
        (listed.name, listed.absorption.Low) = ("Vault", 2);
        listed.Apply();
        ExpectLogMessage("Vault: def.absorption");
    }

    [Test]
    static void ObjectsAreTrackedFromCreationToDestruction()
    {
        CreateWorld();
        Player.RunFrames();
        BoxCollider cube = CreateCube(0, Create<Transform>());
        Player.RunFrames(4);
        Equal(CountWallsAtEach(0, 2), "10");
        cube.transform.parent.position = V(0, 0, 2);
        Player.RunFrames();
        Equal(CountWallsAtEach(0, 2), "01");
        foreach (bool on in new[] { false, true })
        {
            cube.enabled = on;
            Player.RunFrames();
            Equal(CountWallsAtEach(2), on ? "1" : "0");
        }
        cube.transform.parent.gameObject.SetActive(false);
        Player.RunFrames();
        Equal(CountWallsAtEach(2), "0");
        Object.Destroy(cube.gameObject);
        Player.RunFrames(2);
        Equal(World.GetStats().Geometries, 0u);
    }

    [Test]
    static void InALargeLevelANearbyDoorIsTrackedPromptly()
    {
        for (int i = 0; i < 3000; i++) CreateBox(V(100 + i, 0, 0), Vector3.one * 0.5f);
        BoxCollider door = CreateCube(0);
        Create<StudioListener>(V(3, 0, 0));
        CreateWorld();
        Player.RunFrames();
        door.transform.position = V(0, 0, 2);
        CreateCube(4);
        Player.RunFrames(6);
        Equal(CountWallsAtEach(0, 2, 4), "011");
        door.transform.position = V(0, 0, 6);
        Player.RunFrames();
        Equal(CountWallsAtEach(2, 6), "01");
        CreateCube(500);
        Player.RunFrames(2 * 3000 / 64 + 4);
        Equal(CountWallsAtEach(500), "1");
    }

    [Test]
    static void AdditiveScenesAreImportedAndRemoved()
    {
        CreateWorld();
        Object.DontDestroyOnLoad(CreateCube(-5).gameObject);
        Player.RunFrames();
        Scene added = Player.LoadScene();
        for (int i = 0; i < 500; i++) Create<MeshCollider>(V(0, 0, 3 * i)).sharedMesh = CreateQuadMesh();
        Player.RunFrames(2);
        Equal(World.GetStats().Geometries, 501u);
        Player.UnloadScene(added);
        Player.RunFrames();
        Equal((World.GetStats().Geometries, World.GetStats().Meshes), (1u, 0u));
    }

    [Test]
    static void MaterialNamesFollowTheSharedRuleAndDecalsAreExcluded()
    {
        static void SetMaterials(Component component, params string[] names) =>
            component.GetComponent<Renderer>().sharedMaterials = names.Select(CreateRenderMaterial).ToArray();

        SetMaterials(CreateCube(0), "M_WaterTank_Steel");
        SetMaterials(CreateCube(2), "M_Decal_Concrete_Crack");
        SetMaterials(CreateCube(4), "M_Decal_Dirt", "M_Brick");
        SetMaterials(CreateCube(6, Create<SonotraceGeometry>(configure: geometry => geometry.source = Source.AllColliders)), "M_Decal_Dirt");
        SetMaterials(Create<MeshCollider>(V(0, 0, 10), configure: mesh => mesh.sharedMesh = CreateQuadMesh()).WithRenderer(), "M_Decal_Dirt", "M_Glass");
        SonotraceWorld world = CreateWorld();
        Player.RunFrames();
        Equal((CountWallsAtEach(0, 2, 4, 6, 10), CountWallsAt(10.1f, -0.5f)), ("10111", 0));
        Equal(string.Join(" ", new[] { 0, 4, 10 }.Select(z => TraceWalls(V(-9, 0.2f, z + 0.1f), V(9, 0.2f, z + 0.1f))[0].Preset)), "Steel Brick Glass");
        world.gather.matchNames = false;
        world.Apply();
        Player.RunFrames();
        Equal((CountWallsAtEach(2), CountWallsAt(10.1f, -0.5f)), ("1", 1));
    }

    [Test]
    static void SkinnedMeshCollidersAreOptionalAndVehiclesAreImported()
    {
        static Animator CreateSkinnedMesh(float z)
        {
            Animator animator = Create<Animator>(V(0, 0, z));
            Create<SkinnedMeshRenderer>(default, animator).rootBone = Create<BoxCollider>(default, animator).transform;
            return animator;
        }

        CreateSkinnedMesh(0);
        CreateSkinnedMesh(2).Add<NavMeshAgent>();
        Create<WheelCollider>(default, CreateCube(4).Add<Rigidbody>());
        SonotraceWorld world = CreateWorld();
        Player.RunFrames();
        Equal(CountWallsAtEach(0, 2, 4), "001");
        world.gather.includeSkinnedMeshColliders = true;
        world.Apply();
        Player.RunFrames();
        Equal(CountWallsAtEach(0, 2, 4), "101");
    }

    [Test]
    static void DebrisDoesNotTurnABlockingVolumeIntoAWall()
    {
        Create<BoxCollider>();
        CreateWorld();
        Player.RunFrames();
        Create<MeshRenderer>().Add<Rigidbody>();
        Player.RunFrames(5);
        Equal(CountWallsAtEach(0), "0");
    }

    [Test]
    static void AColliderThatIsAddedToAnExistingObjectIsFound()
    {
        MeshRenderer renderer = Create<MeshRenderer>(default, Create<Transform>());
        CreateWorld();
        Player.RunFrames();
        renderer.Add<BoxCollider>();
        Player.RunFrames(2);
        Equal(CountWallsAtEach(0), "1");
    }
}
