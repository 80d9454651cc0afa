namespace Sonotrace.Unity
{
    /// <summary>What all tracked colliders of a world share.</summary>
    internal sealed class ImportContext
    {
        public ImportContext(SonoWorld world)
        {
            World = world;
            Materials = new MaterialCache(world);
            Meshes = new MeshCache(world, Materials);
        }

        public SonoWorld World { get; }
        public MaterialCache Materials { get; }
        public MeshCache Meshes { get; }
        public GeometryClassifier Classifier { get; } = new GeometryClassifier();
    }
}
