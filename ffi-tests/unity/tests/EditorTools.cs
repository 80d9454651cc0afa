#if UNITY_EDITOR
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using FMODUnity;
using Sonotrace;
using Sonotrace.Unity;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEditor.PackageManager;
using UnityEngine;
using static Expect;
using static TestScene;
using Object = UnityEngine.Object;

static class EditorTools
{
    static string CaptureText(Action draw)
    {
        Player.Labels.Clear();
        draw();
        return string.Join("\n", Player.Labels);
    }

    static string Inspect(Object target) => CaptureText(Editor.CreateEditor(target).OnInspectorGUI);

    static string DrawWindow() => CaptureText(Player.FindHandler(EditorWindow.focusedWindow, "OnGUI"));

    static void ExpectText(string text, params string[] expectedParts)
    {
        foreach (string part in expectedParts) True(text.Contains(part), $"\"{text}\" containing \"{part}\"");
    }

    static T Rename<T>(this T component, string name) where T : Component
    {
        component.gameObject.name = name;
        return component;
    }

    [Test]
    static void InspectorsShowLiveValues()
    {
        CreateWall();
        SonotraceEmitter emitter = Create<SonotraceEmitter>(LeftPosition);
        SonotraceListener listener = Create<SonotraceListener>(RightPosition);
        Equal(Inspect(emitter) + Inspect(listener), "", "the text with no simulation");
        SonotraceWorld world = CreateWorld();
        Player.RunFrames();
        ExpectText(Inspect(world), "Geometry: 1, listeners: 1, sounds: 1", "awaiting import: 0");
        // The path goes around the wall's edge: two legs of 5 m.
        ExpectText(Inspect(emitter), "Status: Ready", "Occlusion: 1.00", "Distance: 6.0 m", "Path: 10.");
        ExpectText(Inspect(listener), $"Outdoors: {listener.Ambience.OutdoorShare:0.00}", $"Reverb Wet: {listener.Reverb.WetDb:0} dB");
        True(Editor.CreateEditor(emitter).RequiresConstantRepaint());
    }

    [Test]
    static void AMaterialsValuesAreEditableOnlyIfCustom()
    {
        var material = ScriptableObject.CreateInstance<SonotraceMaterial>();
        ExpectText(Inspect(material), "preset\ncustom\nabsorption (disabled)\nlossDb (disabled)\nscattering (disabled)\nthickness (disabled)\nphysicsMaterials\n");
        material.custom = true;
        ExpectText(Inspect(material), "preset\ncustom\nabsorption\nlossDb\nscattering\nthickness\nphysicsMaterials\n");
    }

    [Test]
    static void TheGeometryWindowShowsMaterialsAndExclusionsInEditAndPlayMode()
    {
        BoxCollider wall = CreateCube(0).Rename("Wall");
        wall.GetComponent<Renderer>().sharedMaterials = new[] { CreateRenderMaterial("M_Brick") };
        CreateCube(2).Rename("Zone").isTrigger = true;
        CreateCube(4).Rename("Guard").Add<NavMeshAgent>();
        Create<BoxCollider>(V(0, 0, 6)).Rename("Blocker");
        CreateCube(8).Rename("Off").enabled = false;
        CreateCube(10).Rename("Ignored").gameObject.layer = 2;
        CreateCube(12).Rename("Crack").GetComponent<Renderer>().sharedMaterials = new[] { CreateRenderMaterial("M_Decal_Crack") };
        Create<MeshCollider>(V(0, 0, 14)).Rename("Empty");
        CreateCube(16).Rename("Hidden").Add<SonotraceGeometry>().source = SonotraceGeometry.Source.Nothing;
        EditorApplication.ExecuteMenuItem("Window/Sonotrace/Geometry");
        string editModeText = DrawWindow();
        ExpectText(editModeText, "1 included, 8 excluded", "Wall (BoxCollider)\nBrick (material name)", "Zone (BoxCollider)\nExcluded: Trigger",
            "Guard (BoxCollider)\nExcluded: Character", "Blocker (BoxCollider)\nExcluded: Nothing is rendered", "Off (BoxCollider)\nExcluded: Disabled",
            "Ignored (BoxCollider)\nExcluded: Its layer", "Crack (BoxCollider)\nExcluded: Its material's name", "Empty (MeshCollider)\nExcluded: No mesh",
            "Hidden (BoxCollider)\nExcluded: The Source of");

        CreateWorld();
        GuiInput.Pending["Refresh"] = true;
        ExpectText(DrawWindow(), "9 × Not imported yet");
        Player.RunFrames();
        GuiInput.Pending["Refresh"] = true;
        Equal(DrawWindow(), editModeText);

        GuiInput.Pending["Toolbar"] = "Included";
        GuiInput.Pending["Wall (BoxCollider)"] = true;
        True(DrawWindow().EndsWith("\nWall (BoxCollider)\nBrick (material name)") && !DrawWindow().Contains("Zone"));
        Equal(Selection.activeGameObject, wall.gameObject);

        GuiInput.Pending["Toolbar"] = "All";
        GuiInput.Pending["Search"] = "trigger";
        DrawWindow();
        Handles.Cubes.Clear();
        Equal(CaptureText(new SceneView().Draw), "Trigger");
        EditorWindow.focusedWindow.Close();
        new SceneView().Draw();
        Equal((Handles.Cubes.Single().Centre, Handles.Cubes[0].Size), (V(0, 0, 2), Vector3.one));
    }

    [Test]
    static void TheGeometryWindowPagesALongList()
    {
        for (int i = 0; i < 150; i++) CreateCube(2 * i);
        EditorApplication.ExecuteMenuItem("Window/Sonotrace/Geometry");
        GuiInput.Pending["Page"] = 2;
        DrawWindow();
        EditorWindow.focusedWindow.Close();
        Equal(Player.Labels.Count(label => label == "Generic (default)"), 50);
    }

    [Test]
    static void TheEventCheckFindsMissingAndIncorrectParameters()
    {
        static void AddEvent(string path, bool is3D, params (string Name, float Min, float Max, bool IsGlobal)[] parameters) =>
            EventManager.Events.Add(new EditorEventRef
            {
                Path = path,
                Is3D = is3D,
                Parameters = parameters.Select(p => new EditorParamRef { Name = p.Name, Min = p.Min, Max = p.Max, IsGlobal = p.IsGlobal }).ToList(),
            });

        SonotraceWorld world = CreateWorld(settings => settings.parameters = new[]
        {
            new ParameterMapping { output = SonoFmodOutput.Occlusion, parameter = "Muffle", to = new Vector2(0, 50) },
            new ParameterMapping { output = SonoFmodOutput.Energy, off = true },
        });
        GuiInput.Pending["Check FMOD Events"] = true;
        Inspect(world);
        ExpectText(DrawWindow(), "no 3D event");

        AddEvent("event:/Music", false);
        AddEvent("event:/Engine", true, ("Energy", 0, 1, false));
        AddEvent("event:/Door", true, ("muffle", 0, 100, false), ("GainMid", -80, 0, false));
        AddEvent("event:/Radio", true, ("GainLow", 0, 1, false), ("GainHigh", -80, 0, true));
        GuiInput.Pending["Refresh"] = true;
        string text = DrawWindow();
        ExpectText(text, "2 of 3 3D events", "event:/Engine\nNot driven", "GainLow has the range 0..1, expected -80..0.", "GainHigh is global");
        True(!text.Contains("Door") && !text.Contains("Music"), text);
        GuiInput.Pending["Show All Events"] = true;
        ExpectText(DrawWindow(), "event:/Door\nHas Muffle, GainMid. Lacks Obstruction, Permeation, GainLow, GainHigh, ReverbSend.");
    }

    [Test]
    static void TheFmodSymbolIsDefinedWhileFmodIsInTheProject()
    {
        static void ImportAssets(string[] imported, string[] deleted, bool didDomainReload) => Player.FindStaticMethods()
            .Single(method => method.Name == "OnPostprocessAllAssets" && method.DeclaringType.IsSubclassOf(typeof(AssetPostprocessor)))
            .Invoke(null, new object[] { imported, deleted, new string[0], new string[0], didDomainReload });
        static string ListSymbols() => string.Join(" ", PlayerSettings.Symbols.OrderBy(entry => entry.Key).Select(entry => $"{entry.Key}={string.Join(",", entry.Value)}"));

        string[] none = { }, definition = { Path.Combine(AppDomain.CurrentDomain.BaseDirectory, "FMODUnity.asmdef") };
        EditorUserBuildSettings.activeBuildTarget = BuildTarget.WebGL;
        PlayerSettings.Symbols["Standalone"] = new[] { "GAME" };
        ImportAssets(none, none, didDomainReload: true);
        Equal(PlayerSettings.writeCount, 0);

        File.WriteAllText(CompilationPipeline.DefinitionPaths["FMODUnity"] = definition[0], "{}");
        ImportAssets(definition, none, didDomainReload: false);
        ImportAssets(none, none, didDomainReload: true);
        Equal(ListSymbols(), "Android=SONOTRACE_FMOD iPhone=SONOTRACE_FMOD Server=SONOTRACE_FMOD Standalone=GAME,SONOTRACE_FMOD WebGL=SONOTRACE_FMOD");
        Equal(PlayerSettings.writeCount, 5);

        File.Delete(definition[0]);
        ImportAssets(none, definition, didDomainReload: false);
        Equal(ListSymbols(), "Android= iPhone= Server= Standalone=GAME WebGL=");
    }

    [Test]
    static void EveryComponentLinksToASectionOfTheManual()
    {
        string[] anchors = File.ReadLines("docs/unity.md").Where(line => line.StartsWith("## ")).Select(line => line.Substring(3).ToLowerInvariant().Replace(' ', '-')).ToArray();
        Type[] types = typeof(SonotraceWorld).Assembly.GetExportedTypes().Where(type => type.IsSubclassOf(typeof(Object)) && !type.IsAbstract).ToArray();
        Equal(types.Length, 6);
        foreach (Type type in types)
        {
            PackageInfo.installed = new PackageInfo { resolvedPath = "/My Game/Packages/sonotrace" };
            Equal(type.GetCustomAttribute<HelpURLAttribute>().URL, "file:///My%20Game/Packages/sonotrace/Extras~/docs/unity.md");
            PackageInfo.installed.documentationUrl = "https://example.invalid/unity.md";
            string url = type.GetCustomAttribute<HelpURLAttribute>().URL;
            True(anchors.Any(anchor => url == $"https://example.invalid/unity.md#{anchor}"), $"{url} naming a section");
        }
    }
}
#endif
