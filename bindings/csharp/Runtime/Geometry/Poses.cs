using System;

namespace Ambit
{
    /// <summary>
    /// A rotation. Its length must be within 1% of 1, so start from <see cref="Identity"/> and not
    /// from <c>default</c>.
    /// </summary>
    [Serializable]
    public struct Quat
    {
        /// <summary>A component.</summary>
        public float X, Y, Z, W;

        /// <summary>Makes one from its components.</summary>
        public Quat(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);

        private Quat(Vec3 part, float w) => (X, Y, Z, W) = (part.X, part.Y, part.Z, w);

        /// <summary>No turn.</summary>
        public static Quat Identity => new Quat(0, 0, 0, 1);

        private readonly Vec3 Part => new Vec3(X, Y, Z);

        /// <summary>
        /// A body that faces +x is rolled about that axis, then its nose is raised by the pitch,
        /// then it is turned towards +y by the heading. All are in radians.
        /// </summary>
        public static Quat FromAngles(float heading, float pitch = 0, float roll = 0) =>
            About(new Vec3(0, 0, 1), heading) * About(new Vec3(0, 1, 0), -pitch) *
            About(new Vec3(1, 0, 0), roll);

        /// <summary>The rotation <paramref name="b"/>, and then <paramref name="a"/>.</summary>
        public static Quat operator *(Quat a, Quat b) => new Quat(
            b.Part * a.W + a.Part * b.W + Vec3.Cross(a.Part, b.Part),
            (float)(a.W * b.W) - Vec3.Dot(a.Part, b.Part));

        /// <summary>Rotates a vector.</summary>
        public static Vec3 operator *(Quat rotation, Vec3 vector)
        {
            Vec3 twice = Vec3.Cross(rotation.Part, vector) * 2;
            return vector + twice * rotation.W + Vec3.Cross(rotation.Part, twice);
        }

        /// <inheritdoc/>
        public override readonly string ToString() =>
            FormattableString.Invariant($"({X}, {Y}, {Z}, {W})");

        private static Quat About(Vec3 axis, float angle)
        {
            Vec2 half = Vec2.FromAngle(angle / 2);
            return new Quat(axis * half.Y, half.X);
        }
    }

    /// <summary>Where a body is in the plane. It faces along its own +x.</summary>
    [Serializable]
    public struct Pose2
    {
        /// <summary>The body's origin.</summary>
        public Vec2 Position;
        /// <summary>In radians, from +x towards +y.</summary>
        public float Heading;

        /// <summary>Makes one from its members.</summary>
        public Pose2(Vec2 position, float heading = 0) => (Position, Heading) = (position, heading);
    }

    /// <summary>Where a body is in space. It faces along its own +x.</summary>
    [Serializable]
    public struct Pose3
    {
        /// <summary>The body's origin.</summary>
        public Vec3 Position;
        /// <summary>How the body is turned.</summary>
        public Quat Rotation;

        /// <summary>Makes one from its members.</summary>
        public Pose3(Vec3 position, Quat rotation) => (Position, Rotation) = (position, rotation);

        /// <summary>Makes one that is not turned.</summary>
        public Pose3(Vec3 position) => (Position, Rotation) = (position, Quat.Identity);
    }
}
