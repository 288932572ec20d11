using System;
using Ambit.Interop;
using static Ambit.Interop.Native;

namespace Ambit
{
    /// <summary>
    /// What blocks a move, a ray or a view: your own <see cref="Walls"/>, or a client's. Queries in
    /// the plane are asked at height 0.
    /// </summary>
    public abstract unsafe class ReadOnlyWalls
    {
        private protected ReadOnlyWalls() { }

        /// <summary>Every wall's id, sorted.</summary>
        public Span<ulong> Ids(ResultBuffer<ulong> buffer)
        {
            using Lease walls = Read();
            return Calls.Fill(buffer, walls.Pointer, (pointer, ids, room, count) =>
                ambit_walls_ids(pointer, ids, room, count));
        }

        /// <summary>The wall with that id, or null. It allocates a copy of the points.</summary>
        public Wall? Find(ulong wall)
        {
            using Lease walls = Read();
            WallDef def;
            return ambit_walls_find(walls, wall, &def, (nuint)sizeof(WallDef)).IsFound()
                ? Wall.FromDef(def)
                : (Wall?)null;
        }

        /// <summary>Whether the body touches a wall or lies inside one.</summary>
        public bool Overlaps(Circle body, uint space = 0)
        {
            using Lease walls = Read();
            byte overlaps;
            ambit_walls_overlaps(walls, space, &body, &overlaps).Check();
            return overlaps != 0;
        }

        /// <inheritdoc cref="Overlaps(Circle, uint)"/>
        public bool Overlaps(Cylinder body, uint space = 0)
        {
            using Lease walls = Read();
            byte overlaps;
            ambit_walls_overlaps3(walls, space, &body, &overlaps).Check();
            return overlaps != 0;
        }

        /// <summary>The first wall that the ray hits, or null.</summary>
        public WallHit? Cast(Ray2 ray, uint space = 0)
        {
            using Lease walls = Read();
            WallHit hit;
            ambit_walls_cast(walls, space, &ray, &hit).Check();
            return hit.IfFound;
        }

        /// <inheritdoc cref="Cast(Ray2, uint)"/>
        public WallHit? Cast(Ray3 ray, uint space = 0)
        {
            using Lease walls = Read();
            WallHit hit;
            ambit_walls_cast3(walls, space, &ray, &hit).Check();
            return hit.IfFound;
        }

        /// <summary>Whether a wall crosses the line between two points.</summary>
        public bool Blocks(Vec2 from, Vec2 to, uint space = 0)
        {
            using Lease walls = Read();
            byte blocks;
            ambit_walls_blocks(walls, space, from, to, &blocks).Check();
            return blocks != 0;
        }

        /// <inheritdoc cref="Blocks(Vec2, Vec2, uint)"/>
        public bool Blocks(Vec3 from, Vec3 to, uint space = 0)
        {
            using Lease walls = Read();
            byte blocks;
            ambit_walls_blocks3(walls, space, from, to, &blocks).Check();
            return blocks != 0;
        }

        /// <summary>
        /// True only if walls would hide one point from the other however each moved, by up to the
        /// margin.
        /// </summary>
        public bool Hides(Vec2 from, Vec2 to, float margin, uint space = 0)
        {
            using Lease walls = Read();
            byte hides;
            ambit_walls_hides(walls, space, from, to, margin, &hides).Check();
            return hides != 0;
        }

        /// <summary>
        /// The same with height: walls must hide all that is up to <paramref name="stature"/> above
        /// <paramref name="to"/>.
        /// </summary>
        public bool Hides(Vec3 from, Vec3 to, float stature, float margin, uint space = 0)
        {
            using Lease walls = Read();
            byte hides;
            ambit_walls_hides3(walls, space, from, to, stature, margin, &hides).Check();
            return hides != 0;
        }

        /// <summary>Where a body's centre ends up after a step, sliding along walls.</summary>
        public Vec2 Slide(Circle body, Vec2 step, uint space = 0)
        {
            using Lease walls = Read();
            Vec2 end;
            ambit_walls_slide(walls, space, &body, step, &end).Check();
            return end;
        }

        /// <summary>
        /// Slides, and also climbs stairs, lands on tops and stops under ceilings. The z of the
        /// step is your jump or fall.
        /// </summary>
        public Stride Walk(Cylinder body, Vec3 step, Gait? gait = null, uint space = 0)
        {
            using Lease walls = Read();
            Stride end;
            ambit_walls_walk(walls, space, &body, step, gait ?? Gait.Default, &end).Check();
            return end;
        }

        internal abstract Lease Read();
    }
}
