using System;
using Ambit.Interop;

namespace Ambit
{
    // Mono may keep a float expression in double precision until it is cast or stored in a field.
    // The casts here round each step, so that the results have the same bits as the C++ library's.

    /// <summary>A point or a direction in the plane, in metres.</summary>
    [Serializable]
    public struct Vec2 : IEquatable<Vec2>
    {
        /// <summary>A coordinate.</summary>
        public float X, Y;

        /// <summary>Makes one from its coordinates.</summary>
        public Vec2(float x, float y) => (X, Y) = (x, y);

        /// <summary>The distance from the origin.</summary>
        public readonly float Length => (float)Math.Sqrt(Dot(this, this));

        /// <summary>The angle from +x towards +y, with the same bits on every system.</summary>
        public readonly float Angle => Native.ambit_angle_of(this);

        /// <summary>This, scaled to length 1. The zero vector stays zero.</summary>
        public readonly Vec2 Normalised
        {
            get
            {
                float length = Length;
                return length > 0 ? new Vec2(X / length, Y / length) : default;
            }
        }

        /// <summary>An angle's cosine and sine, with the same bits on every system.</summary>
        public static Vec2 FromAngle(float angle) => Native.ambit_direction_of(angle);

        /// <summary>The dot product.</summary>
        public static float Dot(Vec2 a, Vec2 b) => (float)((float)(a.X * b.X) + (float)(a.Y * b.Y));

        /// <summary>The sum.</summary>
        public static Vec2 operator +(Vec2 a, Vec2 b) => new Vec2(a.X + b.X, a.Y + b.Y);
        /// <summary>The difference.</summary>
        public static Vec2 operator -(Vec2 a, Vec2 b) => new Vec2(a.X - b.X, a.Y - b.Y);
        /// <summary>The opposite.</summary>
        public static Vec2 operator -(Vec2 a) => new Vec2(-a.X, -a.Y);
        /// <summary>A multiple.</summary>
        public static Vec2 operator *(Vec2 a, float scale) => new Vec2(a.X * scale, a.Y * scale);
        /// <summary>Whether the coordinates are exactly equal.</summary>
        public static bool operator ==(Vec2 a, Vec2 b) => a.X == b.X && a.Y == b.Y;
        /// <summary>Whether any coordinate differs.</summary>
        public static bool operator !=(Vec2 a, Vec2 b) => !(a == b);

        /// <inheritdoc/>
        public readonly bool Equals(Vec2 other) => X.Equals(other.X) && Y.Equals(other.Y);
        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is Vec2 other && Equals(other);
        /// <inheritdoc/>
        public override readonly int GetHashCode() => HashCode.Combine(X, Y);
        /// <inheritdoc/>
        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y})");
    }

    /// <summary>A point or a direction in space, in metres. Up is +z.</summary>
    [Serializable]
    public struct Vec3 : IEquatable<Vec3>
    {
        /// <summary>A coordinate.</summary>
        public float X, Y, Z;

        /// <summary>Makes one from its coordinates.</summary>
        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        /// <summary>Raises a point of the plane to a height.</summary>
        public Vec3(Vec2 plane, float z) => (X, Y, Z) = (plane.X, plane.Y, z);

        /// <summary>Its place in the plane.</summary>
        public readonly Vec2 XY => new Vec2(X, Y);

        /// <summary>The distance from the origin.</summary>
        public readonly float Length => (float)Math.Sqrt(Dot(this, this));

        /// <summary>The dot product.</summary>
        public static float Dot(Vec3 a, Vec3 b) =>
            (float)(Vec2.Dot(a.XY, b.XY) + (float)(a.Z * b.Z));

        /// <summary>The cross product.</summary>
        public static Vec3 Cross(Vec3 a, Vec3 b) => new Vec3(
            (float)(a.Y * b.Z) - (float)(a.Z * b.Y),
            (float)(a.Z * b.X) - (float)(a.X * b.Z),
            (float)(a.X * b.Y) - (float)(a.Y * b.X));

        /// <summary>The sum.</summary>
        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        /// <summary>The difference.</summary>
        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        /// <summary>The opposite.</summary>
        public static Vec3 operator -(Vec3 a) => new Vec3(-a.X, -a.Y, -a.Z);
        /// <summary>A multiple.</summary>
        public static Vec3 operator *(Vec3 a, float scale) => new Vec3(a.XY * scale, a.Z * scale);
        /// <summary>Whether the coordinates are exactly equal.</summary>
        public static bool operator ==(Vec3 a, Vec3 b) => a.XY == b.XY && a.Z == b.Z;
        /// <summary>Whether any coordinate differs.</summary>
        public static bool operator !=(Vec3 a, Vec3 b) => !(a == b);

        /// <inheritdoc/>
        public readonly bool Equals(Vec3 other) => XY.Equals(other.XY) && Z.Equals(other.Z);
        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is Vec3 other && Equals(other);
        /// <inheritdoc/>
        public override readonly int GetHashCode() => HashCode.Combine(X, Y, Z);
        /// <inheritdoc/>
        public override readonly string ToString() =>
            FormattableString.Invariant($"({X}, {Y}, {Z})");
    }
}
