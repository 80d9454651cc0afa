using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Sonotrace.Unity.Editor
{
    /// <summary>Adds a <see cref="SonotraceMeshStore"/> to each scene that needs one, as it is built or played.</summary>
    internal sealed class MeshStoreBuilder : IProcessSceneWithReport
    {
        /// <summary>Static batching is at 0.</summary>
        public int callbackOrder => -100;

        public void OnProcessScene(Scene scene, BuildReport report)
        {
            GameObject[] roots = scene.GetRootGameObjects();
            MeshFilter[] filters = roots
                .SelectMany(root => root.GetComponentsInChildren<MeshFilter>(true))
                .Where(filter => filter.gameObject.isStatic)
                .Where(filter => SonotraceGeometry.UsesRenderMesh(filter.transform))
                .ToArray();
            // The editor can read any mesh. A null report does not imply play mode: asset bundle builds have none.
            Mesh[] meshes = Application.isPlaying ? new Mesh[0] : FindUnreadableMeshes(roots).ToArray();
            if (filters.Length + meshes.Length == 0) return;

            var storeObject = new GameObject("Sonotrace meshes");
            // In play mode, OnEnable must not run before the fields are set.
            storeObject.SetActive(false);
            SceneManager.MoveGameObjectToScene(storeObject, scene);
            SonotraceMeshStore store = storeObject.AddComponent<SonotraceMeshStore>();
            store.meshes = meshes;
            store.copies = meshes.Select(MeshReader.ReadTriangles).ToArray();
            store.filters = filters;
            store.filterMeshes = filters.Select(filter => filter.sharedMesh).ToArray();
            storeObject.SetActive(true);
        }

        /// <summary>The dependencies include the prefabs that the scene may instantiate.</summary>
        private static IEnumerable<Mesh> FindUnreadableMeshes(GameObject[] roots) => EditorUtility
            .CollectDependencies(roots.ToArray<Object>())
            .Concat(roots.SelectMany(root => root.GetComponentsInChildren<Component>(true)))
            .Select(dependency => dependency switch
            {
                MeshCollider collider => collider.sharedMesh,
                MeshFilter filter when SonotraceGeometry.UsesRenderMesh(filter.transform) => filter.sharedMesh,
                _ => null,
            })
            .Where(mesh => mesh != null && !mesh.isReadable)
            .Distinct();
    }
}
