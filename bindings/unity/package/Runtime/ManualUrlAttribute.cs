using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>Links a component's help button to the manual: the package's documentationUrl, or else its own copy.</summary>
    internal sealed class ManualUrlAttribute : HelpURLAttribute
    {
        public ManualUrlAttribute(string sectionAnchor) : base(GetUrl(sectionAnchor))
        {
        }

        private static string GetUrl(string sectionAnchor)
        {
#if UNITY_EDITOR
            var package = UnityEditor.PackageManager.PackageInfo.FindForAssembly(typeof(ManualUrlAttribute).Assembly);
            if (package == null) return "";
            if (!string.IsNullOrEmpty(package.documentationUrl)) return $"{package.documentationUrl}#{sectionAnchor}";
            return new System.Uri(System.IO.Path.Combine(package.resolvedPath, "Extras~", "docs", "unity.md")).AbsoluteUri;
#else
            return "";
#endif
        }
    }
}
