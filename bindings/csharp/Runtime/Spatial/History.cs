using System;
using Ambit.Interop;
using static Ambit.Interop.Native;

namespace Ambit
{
    /// <summary>
    /// What a shot at a past moment hit, in the plane. Edits apply to the current tick. Between
    /// ticks a body moves in a straight line. Queries may run on many threads at once.
    /// </summary>
    public sealed unsafe class History : IDisposable
    {
        private static readonly HistoryCore.Finder<Ray2> FindOnRay = ambit_history_cast;
        private static readonly HistoryCore.Finder<Cone2> FindInCone = ambit_history_arc;
        private static readonly HistoryCore.Finder<Circle> FindInCircle = ambit_history_blast;

        private readonly HistoryCore core =
            new HistoryCore(nameof(History), ambit_history_destroy);

        /// <summary>Makes a history with no bodies.</summary>
        /// <param name="ticks">How many ticks back a query may go (32), up to 65,536.</param>
        /// <param name="firstTick">The number of the current tick.</param>
        public History(uint? ticks = null, ulong firstTick = 0)
        {
            HistoryDef def = HistoryCore.MakeDef(ticks, firstTick);
            IntPtr created;
            ambit_history_create(&def, &created).Check();
            core.Handle.Adopt(created);
        }

        /// <summary>The current tick, and the latest moment for a query.</summary>
        public ulong Now => Span().Now;

        /// <summary>The earliest moment for a query.</summary>
        public ulong Oldest => Span().Oldest;

        /// <summary>Frees the native history.</summary>
        public void Dispose() => core.Dispose();

        /// <summary>Adds a list of hitboxes that many bodies can share, and numbers it.</summary>
        public uint AddShape(ReadOnlySpan<Hitbox2> hitboxes)
        {
            using Lease history = core.Handle.Write();
            using Scratch scratch = Scratch.Open();
            NativeHitbox* native = Hitbox2.ToNative(hitboxes, scratch);
            uint shape;
            ambit_history_add_shape(history, native, (nuint)hitboxes.Length, &shape).Check();
            return shape;
        }

        /// <summary>Gives an entity a body, by default on the first layer.</summary>
        public void Add(ulong entity, uint shape, Pose2 pose, uint space = 0, uint? layers = null)
        {
            using Lease history = core.Handle.Write();
            BodyDef def = HistoryCore.MakeBody(shape, space, layers);
            ambit_history_add(history, entity, &def, &pose).Check();
        }

        /// <summary>Moves one body.</summary>
        public void Move(ulong entity, Pose2 pose) =>
            Move(new ReadOnlySpan<ulong>(&entity, 1), new ReadOnlySpan<Pose2>(&pose, 1));

        /// <summary>Moves many bodies. If one is refused, those before it stay.</summary>
        public void Move(ReadOnlySpan<ulong> entities, ReadOnlySpan<Pose2> poses)
        {
            nuint count = Calls.CommonLength(entities.Length, poses.Length, nameof(poses));
            using Lease history = core.Handle.Write();
            fixed (ulong* ids = entities.Portable())
            fixed (Pose2* first = poses.Portable())
            {
                ambit_history_move(history, ids, first, count).Check();
            }
        }

        /// <summary>Moves a body into a space, so that it cannot be hit on the way.</summary>
        public void Teleport(ulong entity, Pose2 pose, uint space)
        {
            using Lease history = core.Handle.Write();
            ambit_history_teleport(history, entity, &pose, space).Check();
        }

        /// <summary>Gives a body other hitboxes from this tick on, as when it crouches.</summary>
        public void Reshape(ulong entity, uint shape)
        {
            using Lease history = core.Handle.Write();
            ambit_history_reshape(history, entity, shape).Check();
        }

        /// <summary>Removes a body. It can still be hit at earlier moments.</summary>
        public void Remove(ulong entity)
        {
            using Lease history = core.Handle.Write();
            ambit_history_remove(history, entity).Check();
        }

        /// <summary>Starts the next tick.</summary>
        public void Advance()
        {
            using Lease history = core.Handle.Write();
            ambit_history_advance(history).Check();
        }

        /// <summary>Where a body was at a moment, or null if the entity had none then.</summary>
        public Pose2? PoseAt(ulong entity, double moment)
        {
            using Lease history = Read();
            Pose2 pose;
            return ambit_history_pose_at(history, entity, moment, &pose).IsFound()
                ? pose
                : (Pose2?)null;
        }

        /// <summary>The first body on a ray, or null.</summary>
        public Hit? Cast(Ray2 ray, in HitQuery query) => core.FindFirst(FindOnRay, ray, query);

        /// <summary>Fills the span with the first bodies on a ray, and says how many.</summary>
        public int Cast(Ray2 ray, in HitQuery query, Span<Hit> hits) =>
            core.Find(FindOnRay, ray, query, hits);

        /// <summary>Fills the span with the nearest bodies in a cone, and says how many.</summary>
        public int Arc(Cone2 cone, in HitQuery query, Span<Hit> hits) =>
            core.Find(FindInCone, cone, query, hits);

        /// <summary>Fills the span with the nearest bodies in a blast, and says how many.</summary>
        public int Blast(Circle blast, in HitQuery query, Span<Hit> hits) =>
            core.Find(FindInCircle, blast, query, hits);

        internal Lease Read() => core.Handle.Read();

        private (ulong Oldest, ulong Now) Span()
        {
            using Lease history = Read();
            ulong oldest, now;
            ambit_history_span(history, &oldest, &now).Check();
            return (oldest, now);
        }
    }
}
