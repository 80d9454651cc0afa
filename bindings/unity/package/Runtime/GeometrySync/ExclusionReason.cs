namespace Sonotrace.Unity
{
    /// <summary>Why a collider or a render mesh does not block sound.</summary>
    internal enum ExclusionReason
    {
        None,
        Pending,
        Disabled,
        Layer,
        Trigger,
        NoShape,
        GeometryComponent,
        LevelOfDetail,
        Character,
        Ragdoll,
        SkinnedMesh,
        Invisible,
        MaterialName,
        ImportFailed,
    }
}
