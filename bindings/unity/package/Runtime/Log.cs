using UnityEngine;

namespace Sonotrace.Unity
{
    internal static class Log
    {
        private const string Prefix = "[Sonotrace] ";

        public static void Warning(string message, Object context = null) => Debug.LogWarning(FormatMessage(message, context), context);

        public static void Error(string message, Object context = null) => Debug.LogError(FormatMessage(message, context), context);

        /// <summary>Writes the messages of the library's threads to the console.</summary>
        public static void ForwardLibraryMessages(SonoWorld world)
        {
            while (world.TryPollLog(out SonoLogKind kind, out string message))
            {
                if (kind == SonoLogKind.Error) Error(message);
                else if (kind == SonoLogKind.Warning) Warning(message);
                else if (kind == SonoLogKind.Info) Debug.Log(Prefix + message);
            }
        }

        private static string FormatMessage(string message, Object context) =>
            context == null ? Prefix + message : $"{Prefix}{context.name}: {message}";
    }
}
