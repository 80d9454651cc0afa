using FMODUnity;
using UnityEngine;

namespace Sonotrace.Unity.Samples
{
    /// <summary>
    /// Add it to an empty object in a new scene, choose a looping 3D event that has Sonotrace's parameters, and press
    /// Play. It builds two rooms around the main camera, with the sound in the other one and a door that swings.
    /// </summary>
    [RequireComponent(typeof(SonotraceWorld))]
    public sealed class RoomsSample : MonoBehaviour
    {
        public EventReference sound;
        public float secondsPerSwing = 8;

        private Transform hinge;
        private SonotraceEmitter emitter;

        private void Start()
        {
            CreateBlock("Floor", new Vector3(0, -0.1f, 0), new Vector3(10.4f, 0.2f, 5.4f));
            CreateBlock("Ceiling", new Vector3(0, 3.1f, 0), new Vector3(10.4f, 0.2f, 5.4f));
            for (int side = -1; side <= 1; side += 2)
            {
                CreateBlock("End wall", new Vector3(5.1f * side, 1.5f, 0), new Vector3(0.2f, 3, 5.4f));
                CreateBlock("Side wall", new Vector3(0, 1.5f, 2.6f * side), new Vector3(10.4f, 3, 0.2f));
                CreateBlock("Middle wall", new Vector3(0, 1.5f, 1.5f * side), new Vector3(0.2f, 3, 2));
            }
            CreateBlock("Lintel", new Vector3(0, 2.5f, 0), new Vector3(0.2f, 1, 1));
            hinge = new GameObject("Hinge").transform;
            hinge.position = new Vector3(0, 0, -0.5f);
            CreateBlock("Door", new Vector3(0, 1, 0), new Vector3(0.04f, 2, 1)).transform.SetParent(hinge, true);

            Camera.main.transform.SetPositionAndRotation(new Vector3(-4, 1.6f, -1.5f), Quaternion.Euler(0, 75, 0));
            if (!Camera.main.TryGetComponent(out StudioListener _)) Camera.main.gameObject.AddComponent<StudioListener>();

            // The emitter is only here for the values and the points. The event would be driven without it.
            GameObject radio = CreateBlock("Radio", new Vector3(3, 1, -1.5f), Vector3.one * 0.3f);
            emitter = radio.AddComponent<SonotraceEmitter>();
            radio.AddComponent<SonotracePoints>();
            if (!sound.IsNull) RuntimeManager.PlayOneShotAttached(sound, radio);
        }

        private void Update() =>
            hinge.rotation = Quaternion.Euler(0, Mathf.Max(0, -90 * Mathf.Cos(2 * Mathf.PI * Time.time / secondsPerSwing)), 0);

        private void OnGUI()
        {
            SonoPropagation propagation = emitter.Propagation;
            GUILayout.Label($"Occlusion {propagation.Occlusion:0.00}\nObstruction {propagation.Obstruction:0.00}\nMid gain {propagation.Gain.Mid:0.000}");
        }

        private static GameObject CreateBlock(string name, Vector3 centre, Vector3 size)
        {
            GameObject block = GameObject.CreatePrimitive(PrimitiveType.Cube);
            (block.name, block.transform.position, block.transform.localScale) = (name, centre, size);
            return block;
        }
    }
}
