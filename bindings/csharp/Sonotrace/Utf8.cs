using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Sonotrace
{
    internal static unsafe class Utf8
    {
        public static byte[] Encode(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        public static string Decode(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);
    }
}
