using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.InteropServices;
using Sonotrace;
using static Expect;

static class Layouts
{
    const BindingFlags Fields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    /// <summary>C and Rust have each printed theirs, from programs that are generated from the header.</summary>
    [Test]
    static void EveryStructIsLaidOutAsInCAndRust()
    {
        string[] ours = typeof(SonoWorld).Assembly.GetTypes()
            .Where(type => type.IsValueType && type.IsPublic && !type.IsEnum && !type.IsByRefLike && type != typeof(SonoBands))
            .SelectMany(Describe)
            .ToArray();
        foreach (string language in new[] { "c", "rust" })
        {
            string[] theirs = File.ReadAllLines(Path.Combine(Environment.GetEnvironmentVariable("SONO_LAYOUTS"), language + ".txt"));
            Equal(string.Join(", ", ours.Except(theirs)), "", $"what only C# says, and not {language},");
            Equal(string.Join(", ", theirs.Except(ours)), "", $"what only {language} says");
        }
    }

    [Test]
    static void EveryFunctionIsInTheLibrary() => Marshal.PrelinkAll(typeof(Native));

    /// <summary>Pointers see a struct as it lies in memory and calls by value as it is marshalled, so both must agree.</summary>
    static IEnumerable<string> Describe(Type type)
    {
        Equal(Marshal.SizeOf(type), SizeInMemory(type), $"the marshalled size of {type.Name}");
        yield return $"{type.Name} {SizeInMemory(type)}";
        foreach (FieldInfo field in type.GetFields(Fields))
        {
            int offset = Run(il =>
            {
                il.DeclareLocal(type);
                il.Emit(OpCodes.Ldloca_S, (byte)0);
                il.Emit(OpCodes.Ldflda, field);
                il.Emit(OpCodes.Ldloca_S, (byte)0);
                il.Emit(OpCodes.Sub);
            });
            Equal((int)Marshal.OffsetOf(type, field.Name), offset, $"the marshalled offset of {type.Name}.{field.Name}");
            yield return $"{type.Name}.{field.Name.TrimStart('_').ToLowerInvariant()} {offset} {SizeInMemory(field.FieldType)}";
        }
    }

    static int SizeInMemory(Type type) => type.IsPointer ? IntPtr.Size : Run(il => il.Emit(OpCodes.Sizeof, type));

    static int Run(Action<ILGenerator> emit)
    {
        var method = new DynamicMethod("Measure", typeof(int), Type.EmptyTypes, typeof(Layouts).Module, skipVisibility: true);
        ILGenerator il = method.GetILGenerator();
        emit(il);
        il.Emit(OpCodes.Conv_I4);
        il.Emit(OpCodes.Ret);
        return (int)method.Invoke(null, null);
    }
}
