using System;
using System.Runtime.InteropServices;

namespace Sonotrace
{
    public static unsafe partial class Sono
    {
        /// <summary>A preset's name in lower case, such as "acoustic_panel", or null for an unknown one.</summary>
        public static string NameOf(SonoPreset preset) => Utf8.Decode(Native.sono_material_preset_name(preset));

        /// <summary>The preset that an asset's name denotes, or that it has none, or that it is a decal or a sky box.</summary>
        public static SonoNameMatch MatchMaterialName(string name)
        {
            SonoNameMatch match;
            fixed (byte* utf8 = Utf8.Encode(name))
                Check.Ok(Native.sono_material_match_name(utf8, &match));
            return match;
        }
    }

    /// <summary>A value at 250 Hz, 1 kHz and 4 kHz.</summary>
    [Serializable]
    [StructLayout(LayoutKind.Sequential)]
    public struct SonoBands
    {
        public float Low, Mid, High;

        public SonoBands(float low, float mid, float high) => (Low, Mid, High) = (low, mid, high);

        public readonly float this[int band] =>
            band switch { 0 => Low, 1 => Mid, 2 => High, _ => throw new ArgumentOutOfRangeException(nameof(band)) };

        public override readonly string ToString() => $"({Low}, {Mid}, {High})";
    }

    public partial struct SonoVector3D
    {
        public SonoVector3D(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        public override readonly string ToString() => $"({X}, {Y}, {Z})";
    }

    public partial struct SonoVector3F
    {
        public SonoVector3F(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        public override readonly string ToString() => $"({X}, {Y}, {Z})";
    }

    public partial struct SonoQuaternion
    {
        public SonoQuaternion(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);
    }

    public unsafe partial struct SonoCurve
    {
        /// <summary>A curve through up to <see cref="Sono.CurvePoints"/> points, in order of rising energy.</summary>
        public SonoCurve(ReadOnlySpan<float> energy, ReadOnlySpan<float> volume) : this()
        {
            Check.SameLength(energy.Length, volume.Length, nameof(volume));
            if (energy.Length > Sono.CurvePoints)
                Check.Refuse($"energy has {energy.Length} points, and a curve holds {Sono.CurvePoints}");
            Count = (uint)energy.Length;
            for (int i = 0; i < energy.Length; i++) (Energy[i], Volume[i]) = (energy.Pinnable()[i], volume.Pinnable()[i]);
        }
    }
}
