using System.Collections.Generic;
using Ambit.Interop;

namespace Ambit
{
    /// <summary>The outline of a view, as seen from above.</summary>
    public enum ViewShape : byte
    {
        /// <summary>A circle around the viewpoint.</summary>
        Circle = 0,
        /// <summary>An axis-aligned box around it.</summary>
        Box = 1,
        /// <summary>A sector with its apex there.</summary>
        Cone = 2,
    }

    /// <summary>How a view treats height.</summary>
    public enum ViewMeasure : byte
    {
        /// <summary>It ignores height.</summary>
        Column = 0,
        /// <summary>An entity must also be within <see cref="View.HalfHeight"/>.</summary>
        Cylinder = 1,
        /// <summary>Height counts in every distance.</summary>
        Sphere = 2,
    }

    /// <summary>An area that is seen. A null member takes the default in brackets.</summary>
    public struct View
    {
        /// <summary>The viewpoint moves with this entity, and is blind without it.</summary>
        public ulong? Follows { get; set; }
        /// <summary>The viewpoint. If it follows an entity, only z counts, as a height.</summary>
        public Vec3 Position { get; set; }
        /// <summary>How far it sees; for a box, half its width (50 and 55).</summary>
        public Radii? Radii { get; set; }
        /// <summary>Its outline.</summary>
        public ViewShape Shape { get; set; }
        /// <summary>How it treats height.</summary>
        public ViewMeasure Measure { get; set; }
        /// <summary>For a box, its size along y divided by its width (1).</summary>
        public float? Aspect { get; set; }
        /// <summary>For a cone, its axis (+x).</summary>
        public Vec2? Facing { get; set; }
        /// <summary>An entity enters a cone within this angle of its axis (0.8).</summary>
        public float? EnterAngle { get; set; }
        /// <summary>It leaves beyond this angle (0.9).</summary>
        public float? LeaveAngle { get; set; }
        /// <summary>For a cylinder, how far it sees up and down (50 and 55).</summary>
        public Radii? HalfHeight { get; set; }

        internal readonly unsafe ViewDef ToDef()
        {
            ViewDef def;
            Native.ambit_default_view_def(&def, (nuint)sizeof(ViewDef)).Check();
            def.HasFollows = Follows.Unpack(ref def.Follows);
            def.Position = Position;
            def.Radii = Radii ?? def.Radii;
            def.Shape = Shape;
            def.Measure = Measure;
            def.Aspect = Aspect ?? def.Aspect;
            def.Facing = Facing ?? def.Facing;
            def.EnterAngle = EnterAngle ?? def.EnterAngle;
            def.LeaveAngle = LeaveAngle ?? def.LeaveAngle;
            def.HalfHeight = HalfHeight ?? def.HalfHeight;
            return def;
        }
    }

    /// <summary>What an observer sees. A null member takes the default in brackets.</summary>
    public struct ObserverRules
    {
        /// <summary>The observer's own entity, which is never in its set.</summary>
        public ulong? Self { get; set; }
        /// <summary>Up to 64 views.</summary>
        public IReadOnlyList<View>? Views { get; set; }
        /// <summary>Its instance, floor or match. It sees only the entities there.</summary>
        public uint Space { get; set; }
        /// <summary>A mask, of which an entity must share a bit (all).</summary>
        public uint? Layers { get; set; }
        /// <summary>The groups that it is in.</summary>
        public IReadOnlyList<uint>? Groups { get; set; }
        /// <summary>Caps how many entities the views put in the set, nearest first.</summary>
        public uint? MaxVisible { get; set; }
        /// <summary>Whether <see cref="InterestOptions.Filter"/> applies to it.</summary>
        public bool Filtered { get; set; }
        /// <summary>
        /// Turns line of sight on. Walls keep an entity out only if it would stay hidden however it
        /// and the viewpoint each moved, by up to this distance.
        /// </summary>
        public float? SightMargin { get; set; }
        /// <summary>How far above its own height an entity may show over a wall (2).</summary>
        public float? SightStature { get; set; }

        internal readonly unsafe ObserverDef ToDef(Scratch scratch)
        {
            ObserverDef def;
            Native.ambit_default_observer_def(&def, (nuint)sizeof(ObserverDef)).Check();
            int viewCount = Views?.Count ?? 0;
            def.Views = scratch.Take<ViewDef>(viewCount);
            def.ViewCount = (nuint)viewCount;
            for (int index = 0; index < viewCount; ++index)
            {
                def.Views[index] = Views![index].ToDef();
            }
            def.HasSelf = Self.Unpack(ref def.Self);
            def.Space = Space;
            def.Layers = Layers ?? def.Layers;
            def.Groups = scratch.List(Groups, out def.GroupCount);
            def.MaxVisible = MaxVisible ?? def.MaxVisible;
            def.Filtered = Filtered.ToByte();
            def.HasSightMargin = SightMargin.Unpack(ref def.SightMargin);
            def.SightStature = SightStature ?? def.SightStature;
            return def;
        }
    }

    /// <summary>A new position and facing for one view of an observer.</summary>
    public struct ViewMove
    {
        /// <summary>Whose view it is.</summary>
        public ulong Observer;
        /// <summary>The view's index in <see cref="ObserverRules.Views"/>.</summary>
        public uint View;
        /// <summary>The viewpoint. If it follows an entity, only z counts.</summary>
        public Vec3 Position;
        /// <summary>A cone's axis, of any length. Zero keeps the old one.</summary>
        public Vec2 Facing;

        /// <summary>Makes one from its members.</summary>
        public ViewMove(ulong observer, uint view, Vec3 position, Vec2 facing) =>
            (Observer, View, Position, Facing) = (observer, view, position, facing);
    }
}
