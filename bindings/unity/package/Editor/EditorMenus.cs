namespace Sonotrace.Unity.Editor
{
    internal static class EditorMenus
    {
        public const string Geometry = "Window/Sonotrace/Geometry";
        public const string EventCheck = "Window/Sonotrace/Check FMOD Events";
    }
}
