// Mocks of the parts of Unity that the package uses, under Unity's names and with the behaviour that its manual gives.
using System;
using N = System.Numerics;

namespace UnityEngine
{
    public static class Mathf
    {
        public const float PI = (float)Math.PI;
        public static float Abs(float x) => x < 0 ? -x : x;
        public static float Min(float a, float b) => a < b ? a : b;
        public static float Max(float a, float b) => a > b ? a : b;
        public static float Sqrt(float x) => (float)Math.Sqrt(x);
        public static int CeilToInt(float x) => (int)Math.Ceiling(x);
        public static float Cos(float x) => (float)Math.Cos(x);
        public static float Round(float x) => (float)Math.Round(x);
        public static float Clamp(float x, float low, float high) => Min(Max(x, low), high);
        public static int Clamp(int x, int low, int high) => Math.Min(Math.Max(x, low), high);
        public static float Clamp01(float x) => Clamp(x, 0, 1);

        /// <summary>Normal numbers and zero.</summary>
        public static float HalfToFloat(ushort half) =>
            (half & 0x7fff) == 0 ? 0 : BitConverter.Int32BitsToSingle((half & 0x8000) << 16 | ((half & 0x7fff) + (112 << 10)) << 13);
    }

    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector3 : IEquatable<Vector3>
    {
        public float x, y, z;
        public Vector3(float x, float y, float z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }

        public static Vector3 zero => default;
        public static Vector3 one => new Vector3(1, 1, 1);
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 right => new Vector3(1, 0, 0);
        public float this[int axis] => axis == 0 ? x : axis == 1 ? y : z;
        public float magnitude => Mathf.Sqrt(Dot(this, this));
        public Vector3 normalized => magnitude > 1e-5f ? this / magnitude : zero;
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static Vector3 Cross(Vector3 a, Vector3 b) => FromNumeric(N.Vector3.Cross(a.Numeric, b.Numeric));
        public static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);
        public static Vector3 Min(Vector3 a, Vector3 b) => new Vector3(Mathf.Min(a.x, b.x), Mathf.Min(a.y, b.y), Mathf.Min(a.z, b.z));
        public static Vector3 Max(Vector3 a, Vector3 b) => new Vector3(Mathf.Max(a.x, b.x), Mathf.Max(a.y, b.y), Mathf.Max(a.z, b.z));
        public static Vector3 ClampMagnitude(Vector3 v, float maxLength) => v.magnitude > maxLength ? v.normalized * maxLength : v;
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => new Vector3(a.x - b.x, a.y - b.y, a.z - b.z);
        public static Vector3 operator *(Vector3 a, float b) => new Vector3(a.x * b, a.y * b, a.z * b);
        public static Vector3 operator /(Vector3 a, float b) => new Vector3(a.x / b, a.y / b, a.z / b);
        public static bool operator ==(Vector3 a, Vector3 b) => (a - b).magnitude < 1e-5f;
        public static bool operator !=(Vector3 a, Vector3 b) => !(a == b);
        public bool Equals(Vector3 other) => x == other.x && y == other.y && z == other.z;
        public override bool Equals(object other) => other is Vector3 v && Equals(v);
        public override int GetHashCode() => x.GetHashCode() ^ y.GetHashCode() << 2 ^ z.GetHashCode() >> 2;
        public override string ToString() => $"({x}, {y}, {z})";
        internal N.Vector3 Numeric => new N.Vector3(x, y, z);
        internal static Vector3 FromNumeric(N.Vector3 v) => new Vector3(v.X, v.Y, v.Z);
    }

    public struct Vector3Int : IEquatable<Vector3Int>
    {
        public int x, y, z;
        public Vector3Int(int x, int y, int z) => (this.x, this.y, this.z) = (x, y, z);
        public static Vector3Int FloorToInt(Vector3 v) => new Vector3Int((int)Math.Floor(v.x), (int)Math.Floor(v.y), (int)Math.Floor(v.z));
        public bool Equals(Vector3Int other) => x == other.x && y == other.y && z == other.z;
        public override int GetHashCode() => x ^ y << 4 ^ y >> 28 ^ z >> 4 ^ z << 28;
    }

    public struct Vector4
    {
        internal Vector3 xyz;
        public static implicit operator Vector3(Vector4 v) => v.xyz;
    }

    public struct Quaternion
    {
        internal N.Quaternion value;
        public static Quaternion identity => new Quaternion { value = N.Quaternion.Identity };

        /// <summary>About Z, then X, then Y.</summary>
        public static Quaternion Euler(float x, float y, float z) =>
            new Quaternion { value = N.Quaternion.CreateFromYawPitchRoll(y * Mathf.PI / 180, x * Mathf.PI / 180, z * Mathf.PI / 180) };
        public static Quaternion Inverse(Quaternion q) => new Quaternion { value = N.Quaternion.Inverse(q.value) };
        public static Quaternion operator *(Quaternion a, Quaternion b) => new Quaternion { value = a.value * b.value };
    }

    public struct Matrix4x4
    {
        public float m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23;

        public static Matrix4x4 identity => TRS(Vector3.zero, Quaternion.identity, Vector3.one);

        public static Matrix4x4 TRS(Vector3 pos, Quaternion q, Vector3 s)
        {
            float x = q.value.X, y = q.value.Y, z = q.value.Z, w = q.value.W;
            return new Matrix4x4
            {
                m00 = (1 - 2 * (y * y + z * z)) * s.x, m01 = 2 * (x * y - z * w) * s.y, m02 = 2 * (x * z + y * w) * s.z, m03 = pos.x,
                m10 = 2 * (x * y + z * w) * s.x, m11 = (1 - 2 * (x * x + z * z)) * s.y, m12 = 2 * (y * z - x * w) * s.z, m13 = pos.y,
                m20 = 2 * (x * z - y * w) * s.x, m21 = 2 * (y * z + x * w) * s.y, m22 = (1 - 2 * (x * x + y * y)) * s.z, m23 = pos.z,
            };
        }

        public Vector4 GetColumn(int column) => new Vector4 { xyz = Column(column) };

        public readonly Vector3 MultiplyVector(Vector3 v) =>
            new Vector3(m00 * v.x + m01 * v.y + m02 * v.z, m10 * v.x + m11 * v.y + m12 * v.z, m20 * v.x + m21 * v.y + m22 * v.z);

        public readonly Vector3 MultiplyPoint3x4(Vector3 v) => MultiplyVector(v) + new Vector3(m03, m13, m23);

        public static Matrix4x4 operator *(Matrix4x4 a, Matrix4x4 b)
        {
            Vector3 x = a.MultiplyVector(b.Column(0)), y = a.MultiplyVector(b.Column(1)), z = a.MultiplyVector(b.Column(2)), t = a.MultiplyPoint3x4(b.Column(3));
            return new Matrix4x4 { m00 = x.x, m10 = x.y, m20 = x.z, m01 = y.x, m11 = y.y, m21 = y.z, m02 = z.x, m12 = z.y, m22 = z.z, m03 = t.x, m13 = t.y, m23 = t.z };
        }

        public bool Equals(Matrix4x4 other) => Column(0).Equals(other.Column(0)) && Column(1).Equals(other.Column(1))
            && Column(2).Equals(other.Column(2)) && Column(3).Equals(other.Column(3));

        internal Vector3 Column(int column) => column switch
        {
            0 => new Vector3(m00, m10, m20),
            1 => new Vector3(m01, m11, m21),
            2 => new Vector3(m02, m12, m22),
            _ => new Vector3(m03, m13, m23),
        };
    }

    public struct Bounds
    {
        public Vector3 center, size;
        public Bounds(Vector3 center, Vector3 size) => (this.center, this.size) = (center, size);
        public Vector3 min => center - size / 2;
        public Vector3 max => center + size / 2;
        public Vector3 ClosestPoint(Vector3 point) => Vector3.Min(Vector3.Max(point, min), max);
        public override int GetHashCode() => center.GetHashCode() ^ size.GetHashCode() << 2;

        internal Bounds Transformed(in Matrix4x4 m)
        {
            float x = size.x, y = size.y, z = size.z;
            return new Bounds(m.MultiplyPoint3x4(center), new Vector3(
                Mathf.Abs(m.m00 * x) + Mathf.Abs(m.m01 * y) + Mathf.Abs(m.m02 * z),
                Mathf.Abs(m.m10 * x) + Mathf.Abs(m.m11 * y) + Mathf.Abs(m.m12 * z),
                Mathf.Abs(m.m20 * x) + Mathf.Abs(m.m21 * y) + Mathf.Abs(m.m22 * z)));
        }
    }

    public struct Color
    {
        public float r, g, b, a;
        public Color(float r, float g, float b, float a = 1) => (this.r, this.g, this.b, this.a) = (r, g, b, a);
    }

    public struct RectInt { }

    public struct LayerMask
    {
        public int value;
        public static implicit operator int(LayerMask mask) => mask.value;
        public static implicit operator LayerMask(int value) => new LayerMask { value = value };
    }

    public class AnimationCurve
    {
        Func<float, float> line;
        public static AnimationCurve Linear(float t0, float v0, float t1, float v1) =>
            new AnimationCurve { line = t => v0 + (v1 - v0) * Mathf.Clamp01((t - t0) / (t1 - t0)) };
        public float Evaluate(float time) => line(time);
    }
}
