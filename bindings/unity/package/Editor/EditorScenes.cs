using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Sonotrace.Unity.Editor
{
    /// <summary>Queries over the loaded scenes, in edit mode and play mode.</summary>
    internal static class EditorScenes
    {
        public static List<GameObject> GetRoots()
        {
            IEnumerable<Scene> scenes = Enumerable.Range(0, SceneManager.sceneCount).Select(SceneManager.GetSceneAt);
            // SceneManager omits the DontDestroyOnLoad scene, which contains the runner.
            if (Simulation.Current != null) scenes = scenes.Append(Simulation.Current.Runner.gameObject.scene);
            return scenes.Where(scene => scene.isLoaded).SelectMany(scene => scene.GetRootGameObjects()).ToList();
        }

        /// <summary>The component whose settings apply, or null. Test it with <c>is null</c>: it can outlive its scene.</summary>
        public static SonotraceWorld FindWorld() => Simulation.Current != null
            ? Simulation.Current.Settings
            : GetRoots().SelectMany(root => root.GetComponentsInChildren<SonotraceWorld>(false)).LastOrDefault(world => world.enabled);
    }
}
