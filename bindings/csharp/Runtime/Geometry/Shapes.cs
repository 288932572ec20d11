using System;

namespace Ambit
{
    /// <summary>An axis-aligned box. Like every shape, it includes its edge.</summary>
    [Serializable]
    public struct Box2
    {
        /// <summary>The corner with the least coordinates.</summary>
        public Vec2 Min;
        /// <summary>The opposite corner. For a point, the two are equal.</summary>
        public Vec2 Max;

        /// <summary>Makes one from its members.</summary>
        public Box2(Vec2 min, Vec2 max) => (Min, Max) = (min, max);

        /// <summary>The point half way between the corners.</summary>
        public readonly Vec2 Centre => Min + (Max - Min) * 0.5f;

        /// <summary>The square that reaches so far to each side of a point.</summary>
        public static Box2 Around(Vec2 centre, float reach = 0) =>
            new Box2(centre - new Vec2(reach, reach), centre + new Vec2(reach, reach));
    }

    /// <summary>A disc in the plane.</summary>
    [Serializable]
    public struct Circle
    {
        /// <summary>Its middle.</summary>
        public Vec2 Centre;
        /// <summary>In metres.</summary>
        public float Radius;

        /// <summary>Makes one from its members.</summary>
        public Circle(Vec2 centre, float radius) => (Centre, Radius) = (centre, radius);
    }

    /// <summary>A ball in space.</summary>
    [Serializable]
    public struct Sphere
    {
        /// <summary>Its middle.</summary>
        public Vec3 Centre;
        /// <summary>In metres.</summary>
        public float Radius;

        /// <summary>Makes one from its members.</summary>
        public Sphere(Vec3 centre, float radius) => (Centre, Radius) = (centre, radius);
    }

    /// <summary>A sector of a circle.</summary>
    [Serializable]
    public struct Cone2
    {
        /// <summary>Its point.</summary>
        public Vec2 Apex;
        /// <summary>Its axis, of any length but 0.</summary>
        public Vec2 Facing;
        /// <summary>The angle from the axis to the edge, from 0 to π.</summary>
        public float HalfAngle;
        /// <summary>How far it reaches from the apex.</summary>
        public float Radius;

        /// <summary>Makes one from its members.</summary>
        public Cone2(Vec2 apex, Vec2 facing, float halfAngle, float radius) =>
            (Apex, Facing, HalfAngle, Radius) = (apex, facing, halfAngle, radius);
    }

    /// <summary>A sector of a sphere.</summary>
    [Serializable]
    public struct Cone3
    {
        /// <summary>Its point.</summary>
        public Vec3 Apex;
        /// <summary>Its axis, of any length but 0.</summary>
        public Vec3 Facing;
        /// <summary>The angle from the axis to the edge, from 0 to π.</summary>
        public float HalfAngle;
        /// <summary>How far it reaches from the apex.</summary>
        public float Radius;

        /// <summary>Makes one from its members.</summary>
        public Cone3(Vec3 apex, Vec3 facing, float halfAngle, float radius) =>
            (Apex, Facing, HalfAngle, Radius) = (apex, facing, halfAngle, radius);
    }

    /// <summary>A ray in the plane or, with a radius, a circle swept along it.</summary>
    [Serializable]
    public struct Ray2
    {
        /// <summary>Where it starts.</summary>
        public Vec2 Origin;
        /// <summary>Of any length but 0.</summary>
        public Vec2 Direction;
        /// <summary>How far it reaches.</summary>
        public float Length;
        /// <summary>Half its thickness.</summary>
        public float Radius;

        /// <summary>Makes one from its members.</summary>
        public Ray2(Vec2 origin, Vec2 direction, float length, float radius = 0) =>
            (Origin, Direction, Length, Radius) = (origin, direction, length, radius);
    }

    /// <summary>A ray in space or, with a radius, a sphere swept along it.</summary>
    [Serializable]
    public struct Ray3
    {
        /// <summary>Where it starts.</summary>
        public Vec3 Origin;
        /// <summary>Of any length but 0.</summary>
        public Vec3 Direction;
        /// <summary>How far it reaches.</summary>
        public float Length;
        /// <summary>Half its thickness.</summary>
        public float Radius;

        /// <summary>Makes one from its members.</summary>
        public Ray3(Vec3 origin, Vec3 direction, float length, float radius = 0) =>
            (Origin, Direction, Length, Radius) = (origin, direction, length, radius);
    }

    /// <summary>An upright body.</summary>
    [Serializable]
    public struct Cylinder
    {
        /// <summary>The centre of its underside.</summary>
        public Vec3 Feet;
        /// <summary>In metres.</summary>
        public float Radius;
        /// <summary>How far its top is above its feet.</summary>
        public float Height;

        /// <summary>Makes one from its members.</summary>
        public Cylinder(Vec3 feet, float radius, float height) =>
            (Feet, Radius, Height) = (feet, radius, height);
    }
}
