using System;
using System.Runtime.InteropServices;
using Ambit.Interop;

namespace Ambit
{
    /// <summary>An upright prism: a filled polygon, convex or not, or an open line.</summary>
    public struct Wall
    {
        /// <summary>Its corners, up to 4,096.</summary>
        public ReadOnlyMemory<Vec2> Points { get; set; }
        /// <summary>Makes it an open polyline with no thickness.</summary>
        public bool IsOpen { get; set; }
        /// <summary>The space that it is in.</summary>
        public uint Space { get; set; }
        /// <summary>The height at which it starts. If null, it has no bottom.</summary>
        public float? Base { get; set; }
        /// <summary>The height just below which it ends. If null, it has no top.</summary>
        public float? Top { get; set; }

        /// <summary>A filled rectangle.</summary>
        public static Wall FromBox(Box2 box) => new Wall
        {
            Points = new[]
            {
                box.Min, new Vec2(box.Max.X, box.Min.Y), box.Max, new Vec2(box.Min.X, box.Max.Y),
            },
        };

        internal static unsafe Wall FromDef(in WallDef def) => new Wall
        {
            Points = new ReadOnlySpan<Vec2>(def.Points, (int)def.PointCount).ToArray(),
            IsOpen = def.Solid == 0,
            Space = def.Space,
            Base = float.IsInfinity(def.Base) ? (float?)null : def.Base,
            Top = float.IsInfinity(def.Top) ? (float?)null : def.Top,
        };

        internal readonly unsafe WallDef ToDef(Scratch scratch)
        {
            WallDef def;
            Native.ambit_default_wall_def(&def, (nuint)sizeof(WallDef)).Check();
            def.Points = scratch.Copy(Points.Span, out def.PointCount);
            def.Solid = (!IsOpen).ToByte();
            def.Space = Space;
            def.Base = Base ?? def.Base;
            def.Top = Top ?? def.Top;
            return def;
        }
    }

    /// <summary>Where a ray meets a wall. In the plane, each z is 0.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct WallHit
    {
        /// <summary>The wall's id.</summary>
        public readonly ulong Wall;
        /// <summary>Where it is hit.</summary>
        public readonly Vec3 Point;
        /// <summary>The direction out of the wall there.</summary>
        public readonly Vec3 Normal;
        /// <summary>Along the ray.</summary>
        public readonly float Distance;
        private readonly byte found;

        internal WallHit? IfFound => found != 0 ? this : (WallHit?)null;
    }

    /// <summary>How a body walks.</summary>
    [Serializable]
    public struct Gait
    {
        /// <summary>It steps up onto a top this high, and keeps to one this far below.</summary>
        public float StepHeight;
        /// <summary>The height of a floor that is everywhere.</summary>
        public float Ground;

        /// <summary>Makes one from its members.</summary>
        public Gait(float stepHeight, float ground) => (StepHeight, Ground) = (stepHeight, ground);

        /// <summary>As a C++ rule has by default: steps of 0.5 m, and a floor at 0.</summary>
        public static Gait Default => new Gait(0.5f, 0);
    }

    /// <summary>How a walking body's move ended.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Stride
    {
        /// <summary>The centre of its underside.</summary>
        public readonly Vec3 Feet;
        private readonly byte isGrounded, hitCeiling;

        /// <summary>Whether it stands on something.</summary>
        public bool IsGrounded => isGrounded != 0;
        /// <summary>Whether something stopped it from rising.</summary>
        public bool HitCeiling => hitCeiling != 0;
    }
}
