using System;

namespace Sonotrace
{
    /// <summary>A call that the library refused. It changed nothing, and the message names the cause.</summary>
    [Serializable]
    public sealed class SonoException : Exception
    {
        public SonoException(SonoResult result, string message) : base(message) => Result = result;

        public SonoResult Result { get; }
    }

    internal static unsafe class Check
    {
        // The throw stands apart so that this is inlined.
        public static void Ok(SonoResult result)
        {
            if (result != SonoResult.Ok) Throw(result);
        }

        /// <summary>For destruction: what has gone already, alone or with its world, is no error.</summary>
        public static void Gone(SonoResult result)
        {
            if (result != SonoResult.ErrorInvalidHandle) Ok(result);
        }

        public static bool InTime(SonoResult result)
        {
            if (result != SonoResult.ErrorTimeout) Ok(result);
            return result == SonoResult.Ok;
        }

        public static void SameLength(int expected, int length, string name)
        {
            if (length != expected) Refuse($"{name} has {length} entries, and must have {expected}");
        }

        public static void EmptyOrSameLength(int expected, int length, string name)
        {
            if (length != 0) SameLength(expected, length, name);
        }

        public static void Refuse(string message) => throw new SonoException(SonoResult.ErrorInvalidArgument, message);

        private static void Throw(SonoResult result) =>
            throw new SonoException(result, Utf8.Decode(Native.sono_last_error()));
    }
}
