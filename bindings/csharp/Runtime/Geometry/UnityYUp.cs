#if UNITY_5_3_OR_NEWER
using System;
using System.Runtime.InteropServices;
using UnityEngine;
using Numerics = System.Numerics;

namespace Ambit
{
    /// <summary>The conversions of <see cref="YUp"/>, for Unity's own types.</summary>
    public static class UnityYUp
    {
        /// <summary>Converts a position or a direction.</summary>
        public static Vec3 ToAmbit(this Vector3 vector) => YUp.ToAmbit(Plain(vector));

        /// <summary>Converts a position or a direction, and drops its height.</summary>
        public static Vec2 ToPlane(this Vector3 vector) => YUp.ToPlane(Plain(vector));

        /// <summary>Converts a rotation.</summary>
        public static Quat ToAmbit(this Quaternion rotation) => YUp.ToAmbit(Plain(rotation));

        /// <summary>A transform's pose in the world.</summary>
        public static Pose3 ToAmbit(this Transform transform) =>
            YUp.ToAmbit(Plain(transform.position), Plain(transform.rotation));

        /// <summary>A transform's pose in the world, as seen from above.</summary>
        public static Pose2 ToPlane(this Transform transform) =>
            YUp.ToPlane(Plain(transform.position), Plain(transform.rotation));

        /// <summary>Converts a position or a direction back.</summary>
        public static Vector3 ToUnity(this Vec3 vector)
        {
            Numerics.Vector3 plain = YUp.FromAmbit(vector);
            return new Vector3(plain.X, plain.Y, plain.Z);
        }

        /// <summary>Converts a point of the plane back, at a height.</summary>
        public static Vector3 ToUnity(this Vec2 point, float height = 0) =>
            new Vec3(point, height).ToUnity();

        /// <summary>Converts a rotation back.</summary>
        public static Quaternion ToUnity(this Quat rotation)
        {
            Numerics.Quaternion plain = YUp.FromAmbit(rotation);
            return new Quaternion(plain.X, plain.Y, plain.Z, plain.W);
        }

        /// <summary>Converts many vectors, into a span of the same length.</summary>
        public static void ToAmbit(ReadOnlySpan<Vector3> vectors, Span<Vec3> results) =>
            YUp.ToAmbit(Plain(vectors), results);

        /// <summary>Converts many vectors and drops their heights.</summary>
        public static void ToPlane(ReadOnlySpan<Vector3> vectors, Span<Vec2> results) =>
            YUp.ToPlane(Plain(vectors), results);

        /// <summary>Converts many poses. The three spans have the same length.</summary>
        public static void ToAmbit(
            ReadOnlySpan<Vector3> positions, ReadOnlySpan<Quaternion> rotations,
            Span<Pose3> results) => YUp.ToAmbit(Plain(positions), Plain(rotations), results);

        /// <summary>Converts many poses to flat ones.</summary>
        public static void ToPlane(
            ReadOnlySpan<Vector3> positions, ReadOnlySpan<Quaternion> rotations,
            Span<Pose2> results) => YUp.ToPlane(Plain(positions), Plain(rotations), results);

        /// <summary>Converts many vectors back, into a span of the same length.</summary>
        public static void ToUnity(ReadOnlySpan<Vec3> vectors, Span<Vector3> results) =>
            YUp.FromAmbit(vectors, MemoryMarshal.Cast<Vector3, Numerics.Vector3>(results));

        private static Numerics.Vector3 Plain(Vector3 vector) =>
            new Numerics.Vector3(vector.x, vector.y, vector.z);

        private static Numerics.Quaternion Plain(Quaternion rotation) =>
            new Numerics.Quaternion(rotation.x, rotation.y, rotation.z, rotation.w);

        private static ReadOnlySpan<Numerics.Vector3> Plain(ReadOnlySpan<Vector3> vectors) =>
            MemoryMarshal.Cast<Vector3, Numerics.Vector3>(vectors);

        private static ReadOnlySpan<Numerics.Quaternion> Plain(ReadOnlySpan<Quaternion> turns) =>
            MemoryMarshal.Cast<Quaternion, Numerics.Quaternion>(turns);
    }
}
#endif
