using System;
using System.Runtime.InteropServices;

/// <summary>The controls of ffi-tests/fmod/stand_in.h.</summary>
public static class FmodMock
{
    const string Library = "fmodstudio";

    [DllImport(Library)] public static extern IntPtr stand_in_create_system();
    [DllImport(Library)] public static extern IntPtr stand_in_load_bank(IntPtr system, string text);
    [DllImport(Library)] public static extern IntPtr stand_in_create_instance(IntPtr system, string path, float x, float y, float z);
    [DllImport(Library)] public static extern IntPtr stand_in_play_one_shot(IntPtr system, string path, float x, float y, float z);
    [DllImport(Library)] public static extern void stand_in_move_listener(IntPtr system, int index, float x, float y, float z);
    [DllImport(Library)] public static extern float stand_in_value(IntPtr instanceOrSystem, string name);
    [DllImport(Library)] public static extern float stand_in_first_heard(IntPtr instance, string name);
    [DllImport(Library)] public static extern long stand_in_calls();
    [DllImport(Library)] public static extern long stand_in_errors();
    [DllImport(Library)] public static extern int FMOD_Studio_System_Update(IntPtr system);
    [DllImport(Library)] public static extern int FMOD_Studio_System_Release(IntPtr system);
    [DllImport(Library)] public static extern int FMOD_Studio_EventInstance_Start(IntPtr instance);
}
