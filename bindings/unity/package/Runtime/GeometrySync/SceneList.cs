using System.Collections.Generic;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Sonotrace.Unity
{
    /// <summary>The loaded scenes. They are polled, because the editor can enter play mode with no sceneLoaded event.</summary>
    internal sealed class SceneList
    {
        private readonly List<Scene> scenes = new List<Scene>();
        private readonly List<GameObject> sceneRoots = new List<GameObject>();

        /// <summary><paramref name="persistentScene"/> is the DontDestroyOnLoad scene, which SceneManager omits.</summary>
        public SceneList(Scene persistentScene) => scenes.Add(persistentScene);

        public int RootCount
        {
            get
            {
                int count = 0;
                foreach (Scene scene in scenes) count += scene.rootCount;
                return count;
            }
        }

        /// <summary>Returns true for a new level: a scene has loaded, and none of the previous ones remains.</summary>
        public bool Update()
        {
            for (int i = scenes.Count - 1; i > 0; i--)
                if (!scenes[i].isLoaded) scenes.RemoveAt(i);
            bool wasEmpty = scenes.Count == 1;
            for (int i = 0; i < SceneManager.sceneCount; i++)
            {
                Scene scene = SceneManager.GetSceneAt(i);
                if (scene.isLoaded && !Contains(scene)) scenes.Add(scene);
            }
            return wasEmpty && scenes.Count > 1;
        }

        public void GetRoots(List<GameObject> roots)
        {
            roots.Clear();
            foreach (Scene scene in scenes)
            {
                // Unity would reallocate the list to the exact count, and so again for each new root.
                if (sceneRoots.Capacity < scene.rootCount) sceneRoots.Capacity = 2 * scene.rootCount;
                scene.GetRootGameObjects(sceneRoots);
                foreach (GameObject root in sceneRoots) roots.Add(root);
            }
        }

        /// <summary>List.Contains would box each scene.</summary>
        private bool Contains(Scene scene)
        {
            foreach (Scene listed in scenes)
                if (listed == scene) return true;
            return false;
        }
    }
}
