using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>The world has Unity's axes and units, so these only change the type.</summary>
    public static class Conversions
    {
        public static SonoVector3D ToSono(this Vector3 v) => new SonoVector3D(v.x, v.y, v.z);

        public static Vector3 ToUnity(this SonoVector3D v) => new Vector3((float)v.X, (float)v.Y, (float)v.Z);

        public static Vector3 ToUnity(this SonoVector3F v) => new Vector3(v.X, v.Y, v.Z);

        public static SonoMatrix ToSono(this Matrix4x4 m) => new SonoMatrix
        {
            XAxis = new SonoVector3D(m.m00, m.m10, m.m20),
            YAxis = new SonoVector3D(m.m01, m.m11, m.m21),
            ZAxis = new SonoVector3D(m.m02, m.m12, m.m22),
            Position = new SonoVector3D(m.m03, m.m13, m.m23),
        };
    }
}
