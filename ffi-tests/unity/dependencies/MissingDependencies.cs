using System;
using System.Linq;
using System.Reflection;
using Sonotrace;
using Sonotrace.Unity;
using UnityEngine;
using static Expect;

/// <summary>Each prefix of a test's name is one configuration. The first argument selects the one that was compiled.</summary>
static class MissingDependencies
{
    static int Main(string[] arguments) => Harness.Run(arguments, test =>
    {
        Player.LogMessages.Clear();
        Player.Labels.Clear();
        Player.EnterPlayMode();
        try
        {
            test();
        }
        finally
        {
            Player.Quit();
        }
    });

    static T Create<T>() where T : Component, new() => new GameObject().AddComponent<T>();

    /// <summary>Uses every component, over two levels.</summary>
    static SonotraceEmitter PlayGame()
    {
        SonotraceEmitter emitter = null;
        for (int level = 0; level < 2; level++)
        {
            Player.UnloadScene(Player.ActiveScene);
            Player.LoadScene();
            Create<SonotraceWorld>().waitForLevelSeconds = 60;
            GameObject.CreatePrimitive(PrimitiveType.Cube).AddComponent<SonotraceGeometry>();
            Create<SonotraceListener>().transform.position = new Vector3(3, 0, 0);
            emitter = Create<SonotraceEmitter>();
            emitter.transform.position = new Vector3(-3, 0, 0);
            emitter.gameObject.AddComponent<SonotracePoints>();
            emitter.Teleport();
            Player.RunFrames(3);
        }
        Equal(emitter.Bind((IntPtr)1), false, "the result of Bind");
        return emitter;
    }

    static void ExpectOneWarning(string text)
    {
        Equal(Player.LogMessages.Count, 1, $"the count of messages ({string.Join("; ", Player.LogMessages)})");
        True(Player.LogMessages[0].StartsWith("warning") && Player.LogMessages[0].Contains(text), Player.LogMessages[0]);
#if UNITY_EDITOR
        UnityEditor.Editor.CreateEditor(Create<SonotraceWorld>()).OnInspectorGUI();
        True(Player.Labels[0].Contains(text), Player.Labels[0]);
#endif
    }

    static string[] FindNativeImports() => Player.FindTypes()
        .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic))
        .Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl) && method.Name.StartsWith("sono_"))
        .Select(method => method.Name)
        .ToArray();

    [Test]
    static void WithoutFmodResultsAreComputedWithOneWarning()
    {
        Equal(PlayGame().Propagation.Occlusion, 1f);
        ExpectOneWarning("FMOD for Unity is not in the project");
    }

    [Test]
    static void WithoutLibraryResultsAreNeutralWithOneWarning()
    {
        SonoPropagation propagation = PlayGame().Propagation;
        Equal((Simulation.Current, propagation.Occlusion, propagation.Gain.Mid), (null, 0f, 1f));
        ExpectOneWarning("no native library");
    }

#if UNITY_EDITOR
    [Test]
    static void WithoutLibraryAMaterialKeepsItsValues()
    {
        var material = ScriptableObject.CreateInstance<SonotraceMaterial>();
        material.lossDb.Mid = 42;
        Player.FindHandler(material, "OnValidate")();
        Equal((material.lossDb.Mid, Player.LogMessages.Count), (42f, 0));
    }

    [Test]
    static void WithoutLibraryTheGeometryWindowNamesTheCause()
    {
        UnityEditor.EditorApplication.ExecuteMenuItem("Window/Sonotrace/Geometry");
        Player.FindHandler(UnityEditor.EditorWindow.focusedWindow, "OnGUI")();
        True(Player.Labels.Single().Contains("no native library"), Player.Labels[0]);
    }
#else
    /// <summary>In a static link, each import is a symbol that must resolve.</summary>
    [Test]
    static void WithoutLibraryNothingIsImported() => Equal(string.Join(" ", FindNativeImports()), "");

    [Test]
    static void WithStaticLibraryItIsImportedFromTheExecutable()
    {
        Equal(Native.Library, "__Internal");
        True(FindNativeImports().Contains("sono_world_create") && FindNativeImports().Contains("sono_unity_use_linked_fmod"));
    }
#endif
}
