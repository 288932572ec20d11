using System;
using Ambit.Interop;

namespace Ambit
{
    /// <summary>A box with rounded corners, in a body's own coordinates.</summary>
    public readonly struct Hitbox2
    {
        /// <summary>Makes one from its members.</summary>
        public Hitbox2(string name, Pose2 pose, Vec2 halfSize, float radius = 0) =>
            (Name, Pose, HalfSize, Radius) = (name, pose, halfSize, radius);

        /// <summary>What a hit on it is called, such as "head".</summary>
        public string Name { get; }
        /// <summary>Where its centre is, and how it is turned.</summary>
        public Pose2 Pose { get; }
        /// <summary>Half the size of the box, before the radius is added all round.</summary>
        public Vec2 HalfSize { get; }
        /// <summary>How far it reaches beyond the box.</summary>
        public float Radius { get; }

        /// <summary>A circle.</summary>
        public static Hitbox2 Circle(string name, float radius, Vec2 centre = default) =>
            new Hitbox2(name, new Pose2(centre), default, radius);

        /// <summary>The points within a radius of a line.</summary>
        public static Hitbox2 Capsule(string name, Vec2 from, Vec2 to, float radius)
        {
            Vec2 half = (to - from) * 0.5f;
            var pose = new Pose2(from + half, half.Angle);
            return new Hitbox2(name, pose, new Vec2(half.Length, 0), radius);
        }

        internal static unsafe NativeHitbox* ToNative(ReadOnlySpan<Hitbox2> all, Scratch scratch)
        {
            NativeHitbox* native = scratch.Take<NativeHitbox>(all.Length);
            for (int index = 0; index < all.Length; ++index)
            {
                Hitbox2 each = all.Portable()[index];
                native[index] = new NativeHitbox
                {
                    Name = scratch.Text(each.Name),
                    Pose = each.Pose,
                    HalfSize = each.HalfSize,
                    Radius = each.Radius,
                };
            }
            return native;
        }
    }

    /// <summary>A box in space with rounded corners, in a body's own coordinates.</summary>
    public readonly struct Hitbox3
    {
        /// <summary>Makes one from its members.</summary>
        public Hitbox3(string name, Pose3 pose, Vec3 halfSize, float radius = 0) =>
            (Name, Pose, HalfSize, Radius) = (name, pose, halfSize, radius);

        /// <summary>What a hit on it is called, such as "head".</summary>
        public string Name { get; }
        /// <summary>Where its centre is, and how it is turned.</summary>
        public Pose3 Pose { get; }
        /// <summary>Half the size of the box, before the radius is added all round.</summary>
        public Vec3 HalfSize { get; }
        /// <summary>How far it reaches beyond the box.</summary>
        public float Radius { get; }

        /// <summary>A sphere.</summary>
        public static Hitbox3 Sphere(string name, float radius, Vec3 centre = default) =>
            new Hitbox3(name, new Pose3(centre), default, radius);

        /// <summary>The points within a radius of a line.</summary>
        public static Hitbox3 Capsule(string name, Vec3 from, Vec3 to, float radius)
        {
            Vec3 half = (to - from) * 0.5f;
            float pitch = new Vec2(half.XY.Length, half.Z).Angle;
            var pose = new Pose3(from + half, Quat.FromAngles(half.XY.Angle, pitch));
            return new Hitbox3(name, pose, new Vec3(half.Length, 0, 0), radius);
        }

        internal static unsafe NativeHitbox3* ToNative(ReadOnlySpan<Hitbox3> all, Scratch scratch)
        {
            NativeHitbox3* native = scratch.Take<NativeHitbox3>(all.Length);
            for (int index = 0; index < all.Length; ++index)
            {
                Hitbox3 each = all.Portable()[index];
                native[index] = new NativeHitbox3
                {
                    Name = scratch.Text(each.Name),
                    Pose = each.Pose,
                    HalfSize = each.HalfSize,
                    Radius = each.Radius,
                };
            }
            return native;
        }
    }
}
