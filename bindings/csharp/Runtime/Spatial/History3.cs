using System;
using Ambit.Interop;
using static Ambit.Interop.Native;

namespace Ambit
{
    /// <summary>
    /// What a shot at a past moment hit, against animated hitboxes in space. It is
    /// <see cref="History"/> with height and rotations.
    /// </summary>
    public sealed unsafe class History3 : IDisposable
    {
        private static readonly HistoryCore.Finder<Ray3> FindOnRay = ambit_history3_cast;
        private static readonly HistoryCore.Finder<Cone3> FindInCone = ambit_history3_arc;
        private static readonly HistoryCore.Finder<Sphere> FindInSphere = ambit_history3_blast;

        private readonly HistoryCore core =
            new HistoryCore(nameof(History3), ambit_history3_destroy);

        /// <summary>Makes a history with no bodies.</summary>
        /// <param name="ticks">How many ticks back a query may go (32), up to 65,536.</param>
        /// <param name="firstTick">The number of the current tick.</param>
        public History3(uint? ticks = null, ulong firstTick = 0)
        {
            HistoryDef def = HistoryCore.MakeDef(ticks, firstTick);
            IntPtr created;
            ambit_history3_create(&def, &created).Check();
            core.Handle.Adopt(created);
        }

        /// <summary>The current tick, and the latest moment for a query.</summary>
        public ulong Now => Span().Now;

        /// <summary>The earliest moment for a query.</summary>
        public ulong Oldest => Span().Oldest;

        /// <summary>Frees the native history.</summary>
        public void Dispose() => core.Dispose();

        /// <summary>Adds a list of hitboxes that many bodies can share, and numbers it.</summary>
        public uint AddShape(ReadOnlySpan<Hitbox3> hitboxes)
        {
            using Lease history = core.Handle.Write();
            using Scratch scratch = Scratch.Open();
            NativeHitbox3* native = Hitbox3.ToNative(hitboxes, scratch);
            uint shape;
            ambit_history3_add_shape(history, native, (nuint)hitboxes.Length, &shape).Check();
            return shape;
        }

        /// <summary>Gives an entity a body, by default on the first layer.</summary>
        public void Add(ulong entity, uint shape, Pose3 pose, uint space = 0, uint? layers = null)
        {
            using Lease history = core.Handle.Write();
            BodyDef def = HistoryCore.MakeBody(shape, space, layers);
            ambit_history3_add(history, entity, &def, &pose).Check();
        }

        /// <summary>Moves one body.</summary>
        public void Move(ulong entity, Pose3 pose) =>
            Move(new ReadOnlySpan<ulong>(&entity, 1), new ReadOnlySpan<Pose3>(&pose, 1));

        /// <summary>Moves many bodies. If one is refused, those before it stay.</summary>
        public void Move(ReadOnlySpan<ulong> entities, ReadOnlySpan<Pose3> poses)
        {
            nuint count = Calls.CommonLength(entities.Length, poses.Length, nameof(poses));
            using Lease history = core.Handle.Write();
            fixed (ulong* ids = entities.Portable())
            fixed (Pose3* first = poses.Portable())
            {
                ambit_history3_move(history, ids, first, count).Check();
            }
        }

        /// <summary>
        /// Poses the hitboxes of bodies that have the same number each, in the bodies' own
        /// coordinates: the first body's, then the second's, and so on. If a body is refused, those
        /// before it stay.
        /// </summary>
        public void Animate(ReadOnlySpan<ulong> entities, ReadOnlySpan<Pose3> poses)
        {
            int each = poses.Length / Math.Max(entities.Length, 1);
            if (each * entities.Length != poses.Length)
            {
                throw new ArgumentException(
                    $"{poses.Length} poses do not divide among {entities.Length} bodies.",
                    nameof(poses));
            }
            using Lease history = core.Handle.Write();
            fixed (ulong* ids = entities.Portable())
            fixed (Pose3* first = poses.Portable())
            {
                ambit_history3_animate(history, ids, first, (nuint)entities.Length, (nuint)each)
                    .Check();
            }
        }

        /// <summary>Moves a body into a space, so that it cannot be hit on the way.</summary>
        public void Teleport(ulong entity, Pose3 pose, uint space)
        {
            using Lease history = core.Handle.Write();
            ambit_history3_teleport(history, entity, &pose, space).Check();
        }

        /// <summary>Gives a body other hitboxes from this tick on, as when it crouches.</summary>
        public void Reshape(ulong entity, uint shape)
        {
            using Lease history = core.Handle.Write();
            ambit_history3_reshape(history, entity, shape).Check();
        }

        /// <summary>Removes a body. It can still be hit at earlier moments.</summary>
        public void Remove(ulong entity)
        {
            using Lease history = core.Handle.Write();
            ambit_history3_remove(history, entity).Check();
        }

        /// <summary>Starts the next tick.</summary>
        public void Advance()
        {
            using Lease history = core.Handle.Write();
            ambit_history3_advance(history).Check();
        }

        /// <summary>Where a body was at a moment, or null if the entity had none then.</summary>
        public Pose3? PoseAt(ulong entity, double moment)
        {
            using Lease history = Read();
            Pose3 pose;
            return ambit_history3_pose_at(history, entity, moment, &pose).IsFound()
                ? pose
                : (Pose3?)null;
        }

        /// <summary>The first body on a ray, or null.</summary>
        public Hit? Cast(Ray3 ray, in HitQuery query) => core.FindFirst(FindOnRay, ray, query);

        /// <summary>Fills the span with the first bodies on a ray, and says how many.</summary>
        public int Cast(Ray3 ray, in HitQuery query, Span<Hit> hits) =>
            core.Find(FindOnRay, ray, query, hits);

        /// <summary>Fills the span with the nearest bodies in a cone, and says how many.</summary>
        public int Arc(Cone3 cone, in HitQuery query, Span<Hit> hits) =>
            core.Find(FindInCone, cone, query, hits);

        /// <summary>Fills the span with the nearest bodies in a blast, and says how many.</summary>
        public int Blast(Sphere blast, in HitQuery query, Span<Hit> hits) =>
            core.Find(FindInSphere, blast, query, hits);

        internal Lease Read() => core.Handle.Read();

        private (ulong Oldest, ulong Now) Span()
        {
            using Lease history = Read();
            ulong oldest, now;
            ambit_history3_span(history, &oldest, &now).Check();
            return (oldest, now);
        }
    }
}
