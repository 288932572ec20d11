using System;
using System.Numerics;
using Ambit.Interop;

namespace Ambit
{
    /// <summary>
    /// Converts between Ambit's axes and Unity's, which have y up. Unity's forward (+z) is Ambit's
    /// +x, its right (+x) is Ambit's +y, and its up (+y) is Ambit's +z. A map then looks from above
    /// as it does in Tiled, where y grows downward, and not like its mirror image. The same mapping
    /// serves positions, directions, sizes and a body's own coordinates, and it loses no bits.
    /// </summary>
    public static unsafe class YUp
    {
        private const float RadiansInDegree = MathF.PI / 180;

        /// <summary>Converts a position or a direction.</summary>
        public static Vec3 ToAmbit(Vector3 vector) => new Vec3(vector.Z, vector.X, vector.Y);

        /// <summary>Converts a position or a direction, and drops its height.</summary>
        public static Vec2 ToPlane(Vector3 vector) => new Vec2(vector.Z, vector.X);

        /// <summary>Converts a rotation.</summary>
        public static Quat ToAmbit(Quaternion rotation) =>
            new Quat(rotation.Z, rotation.X, rotation.Y, rotation.W);

        /// <summary>Converts a pose.</summary>
        public static Pose3 ToAmbit(Vector3 position, Quaternion rotation) =>
            new Pose3(ToAmbit(position), ToAmbit(rotation));

        /// <summary>Converts a pose, keeping the way that it faces as seen from above.</summary>
        public static Pose2 ToPlane(Vector3 position, Quaternion rotation) =>
            new Pose2(ToPlane(position), (ToAmbit(rotation) * new Vec3(1, 0, 0)).XY.Angle);

        /// <summary>The heading, in radians, for a turn about y in degrees.</summary>
        public static float HeadingOf(float yawDegrees) => yawDegrees * RadiansInDegree;

        /// <summary>The turn about y, in degrees, for a heading in radians.</summary>
        public static float YawDegreesOf(float heading) => heading / RadiansInDegree;

        /// <summary>Converts a position or a direction back.</summary>
        public static Vector3 FromAmbit(Vec3 vector) => new Vector3(vector.Y, vector.Z, vector.X);

        /// <summary>Converts a point of the plane back, at a height.</summary>
        public static Vector3 FromPlane(Vec2 point, float height = 0) =>
            new Vector3(point.Y, height, point.X);

        /// <summary>Converts a rotation back.</summary>
        public static Quaternion FromAmbit(Quat rotation) =>
            new Quaternion(rotation.Y, rotation.Z, rotation.X, rotation.W);

        // These two run for every entity in every tick. They use pointers and single fields, since
        // Mono does not optimise away a span's bounds checks or the copy of a struct.

        /// <summary>Converts many vectors, into a span of the same length.</summary>
        public static void ToAmbit(ReadOnlySpan<Vector3> vectors, Span<Vec3> results)
        {
            nuint count = Calls.CommonLength(vectors.Length, results.Length, nameof(results));
            fixed (Vector3* first = vectors.Portable())
            fixed (Vec3* firstResult = results)
            {
                Vec3* result = firstResult;
                for (Vector3* vector = first, end = first + count; vector < end; ++vector, ++result)
                {
                    float x = vector->X, y = vector->Y;
                    result->X = vector->Z;
                    result->Y = x;
                    result->Z = y;
                }
            }
        }

        /// <summary>Converts many vectors and drops their heights.</summary>
        public static void ToPlane(ReadOnlySpan<Vector3> vectors, Span<Vec2> results)
        {
            nuint count = Calls.CommonLength(vectors.Length, results.Length, nameof(results));
            fixed (Vector3* first = vectors.Portable())
            fixed (Vec2* firstResult = results)
            {
                Vec2* result = firstResult;
                for (Vector3* vector = first, end = first + count; vector < end; ++vector, ++result)
                {
                    result->Y = vector->X;
                    result->X = vector->Z;
                }
            }
        }

        /// <summary>Converts many poses. The three spans have the same length.</summary>
        public static void ToAmbit(
            ReadOnlySpan<Vector3> positions, ReadOnlySpan<Quaternion> rotations,
            Span<Pose3> results)
        {
            Calls.CommonLength(positions.Length, rotations.Length, nameof(rotations));
            Calls.CommonLength(positions.Length, results.Length, nameof(results));
            for (int index = 0; index < results.Length; ++index)
            {
                results[index] = ToAmbit(positions.Portable()[index], rotations.Portable()[index]);
            }
        }

        /// <summary>Converts many poses to flat ones.</summary>
        public static void ToPlane(
            ReadOnlySpan<Vector3> positions, ReadOnlySpan<Quaternion> rotations,
            Span<Pose2> results)
        {
            Calls.CommonLength(positions.Length, rotations.Length, nameof(rotations));
            Calls.CommonLength(positions.Length, results.Length, nameof(results));
            for (int index = 0; index < results.Length; ++index)
            {
                results[index] = ToPlane(positions.Portable()[index], rotations.Portable()[index]);
            }
        }

        /// <summary>Converts many vectors back, into a span of the same length.</summary>
        public static void FromAmbit(ReadOnlySpan<Vec3> vectors, Span<Vector3> results)
        {
            Calls.CommonLength(vectors.Length, results.Length, nameof(results));
            for (int index = 0; index < results.Length; ++index)
            {
                results[index] = FromAmbit(vectors.Portable()[index]);
            }
        }
    }
}
