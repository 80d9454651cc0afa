using System;
using System.Runtime.InteropServices;

namespace Sonotrace
{
    internal static class Spans
    {
        /// <summary>
        /// The same memory, for a <c>fixed</c> statement, which gives null for an empty span. Roslyn cannot pin or index
        /// a read-only span of a Mono that was built with mcs, as Debian's is.
        /// </summary>
        public static Span<T> Pinnable<T>(this ReadOnlySpan<T> span) =>
            MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(span), span.Length);
    }
}
