using System;
using Ambit.Interop;
using static Ambit.Interop.Native;

namespace Ambit
{
    /// <summary>
    /// Who needs to know about whom. Make any edits, then call <see cref="Step"/>: sets change only
    /// there. You choose the ids. Queries may run on many threads at once, and edits on one.
    /// </summary>
    public sealed unsafe partial class Interest : IDisposable
    {
        private readonly Handle handle = new Handle(nameof(Interest), ambit_interest_destroy);
        private readonly Walls? walls;
        private readonly ResultBuffer<Change> changeBuffer = new ResultBuffer<Change>();
        private Memory<Change> changes;

        /// <summary>Makes an empty index.</summary>
        public Interest(in InterestOptions options = default)
        {
            walls = options.Walls;
            filter = options.Filter;
            tasks = options.RunTasks != null ? new StepTasks(options.RunTasks) : null;

            using Lease wallsLease = walls != null ? walls.Read() : default;
            InterestDef def;
            ambit_default_interest_def(&def, (nuint)sizeof(InterestDef)).Check();
            def.Walls = wallsLease;
            def.LingerSteps = options.LingerSteps ?? def.LingerSteps;
            def.TaskCount = options.TaskCount ?? (uint)Math.Min(Environment.ProcessorCount, 256);
            SetCallbacks(ref def);
            IntPtr created;
            ambit_interest_create(&def, &created).Check();
            handle.Adopt(created);
        }

        /// <summary>What the last step returned. The span lasts until the next step.</summary>
        public Span<Change> Changes => changes.Span;

        /// <summary>Frees the native index.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>Adds an entity at height 0.</summary>
        public void AddEntity(ulong entity, Vec2 position, in EntityRules rules = default) =>
            AddEntity(entity, new Vec3(position, 0), rules);

        /// <summary>Adds an entity.</summary>
        public void AddEntity(ulong entity, Vec3 position, in EntityRules rules = default)
        {
            using Lease index = handle.Write();
            EntityDef def = rules.ToDef();
            ambit_interest_add_entity(index, entity, position, &def).Check();
        }

        /// <summary>Replaces all of an entity's rules.</summary>
        public void SetEntityRules(ulong entity, in EntityRules rules)
        {
            using Lease index = handle.Write();
            EntityDef def = rules.ToDef();
            ambit_interest_set_entity(index, entity, &def).Check();
        }

        /// <summary>The next step reports a leave for each set that the entity was in.</summary>
        public void RemoveEntity(ulong entity)
        {
            using Lease index = handle.Write();
            ambit_interest_remove_entity(index, entity).Check();
        }

        /// <summary>Moves one entity, and keeps its height. Many at once is faster.</summary>
        public void MoveEntity(ulong entity, Vec2 position) =>
            MoveEntities(new ReadOnlySpan<ulong>(&entity, 1), new ReadOnlySpan<Vec2>(&position, 1));

        /// <summary>Moves one entity. Many at once is faster.</summary>
        public void MoveEntity(ulong entity, Vec3 position) =>
            MoveEntities(new ReadOnlySpan<ulong>(&entity, 1), new ReadOnlySpan<Vec3>(&position, 1));

        /// <summary>
        /// Makes all the moves or, if one is refused, none. Heights are kept. It is fastest if each
        /// call lists the entities in the same order.
        /// </summary>
        public void MoveEntities(ReadOnlySpan<ulong> entities, ReadOnlySpan<Vec2> positions)
        {
            nuint count = Calls.CommonLength(entities.Length, positions.Length, nameof(positions));
            using Lease index = handle.Write();
            fixed (ulong* ids = entities.Portable())
            fixed (Vec2* points = positions.Portable())
            {
                ambit_interest_move_entities(index, ids, points, count).Check();
            }
        }

        /// <summary>Makes all the moves, with heights, or none if one is refused.</summary>
        public void MoveEntities(ReadOnlySpan<ulong> entities, ReadOnlySpan<Vec3> positions)
        {
            nuint count = Calls.CommonLength(entities.Length, positions.Length, nameof(positions));
            using Lease index = handle.Write();
            fixed (ulong* ids = entities.Portable())
            fixed (Vec3* points = positions.Portable())
            {
                ambit_interest_move_entities3(index, ids, points, count).Check();
            }
        }

        /// <summary>Adds the usual observer, who sees a circle around their own entity.</summary>
        public void AddObserver(ulong observer, ulong entity, Radii radii)
        {
            using Lease index = handle.Write();
            ambit_interest_add_observer_around(index, observer, entity, radii).Check();
        }

        /// <summary>Adds an observer with any rules.</summary>
        public void AddObserver(ulong observer, in ObserverRules rules)
        {
            using Lease index = handle.Write();
            using Scratch scratch = Scratch.Open();
            ObserverDef def = rules.ToDef(scratch);
            ambit_interest_add_observer(index, observer, &def).Check();
        }

        /// <summary>Replaces all of an observer's rules.</summary>
        public void SetObserverRules(ulong observer, in ObserverRules rules)
        {
            using Lease index = handle.Write();
            using Scratch scratch = Scratch.Open();
            ObserverDef def = rules.ToDef(scratch);
            ambit_interest_set_observer(index, observer, &def).Check();
        }

        /// <summary>The next step reports a leave for each entity that was in its set.</summary>
        public void RemoveObserver(ulong observer)
        {
            using Lease index = handle.Write();
            ambit_interest_remove_observer(index, observer).Check();
        }

        /// <summary>Moves and turns views. If one is refused, those before it stay.</summary>
        public void MoveViews(ReadOnlySpan<ViewMove> moves)
        {
            using Lease index = handle.Write();
            fixed (ViewMove* first = moves.Portable())
            {
                ambit_interest_move_views(index, first, (nuint)moves.Length).Check();
            }
        }

        /// <summary>
        /// Brings every set up to date. Leaves caused by a removal come first. The rest are grouped
        /// by observer, with parents before their children. The span lasts until the next step.
        /// </summary>
        /// <remarks>
        /// A pair for which the filter throws is kept out. The step still finishes, the first
        /// exception is rethrown, and <see cref="Changes"/> holds the result.
        /// </remarks>
        public Span<Change> Step()
        {
            using Lease index = handle.Write();
            using Gate.Pass sight = ReadWalls();
            Change* first = null;
            nuint count = 0;
            isStepping = true;
            Status status = ambit_interest_step(index, &first, &count);
            isStepping = false;
            changes = changeBuffer.Keep(new ReadOnlySpan<Change>(first, checked((int)count)));
            stepFault.Rethrow();
            status.Check();
            return changes.Span;
        }

        /// <summary>Whether the entity was in the observer's set at the last step.</summary>
        public bool Sees(ulong observer, ulong entity)
        {
            using Lease index = handle.Read();
            byte sees;
            ambit_interest_sees(index, observer, entity, &sees).Check();
            return sees != 0;
        }

        /// <summary>The observer's set at the last step, sorted.</summary>
        public Span<ulong> SetOf(ulong observer, ResultBuffer<ulong> buffer)
        {
            using Lease index = handle.Read();
            return Calls.Fill(buffer, (index.Pointer, observer), (of, ids, room, count) =>
                ambit_interest_set_of(of.Pointer, of.observer, ids, room, count));
        }

        /// <summary>The observers that saw the entity at the last step, sorted.</summary>
        public Span<ulong> ObserversOf(ulong entity, ResultBuffer<ulong> buffer)
        {
            using Lease index = handle.Read();
            return Calls.Fill(buffer, (index.Pointer, entity), (of, ids, room, count) =>
                ambit_interest_observers_of(of.Pointer, of.entity, ids, room, count));
        }

        /// <summary>Whether a plain entity would be seen there, as for a sound.</summary>
        public bool SeesPlace(ulong observer, Vec3 place, uint space = 0)
        {
            using Lease index = handle.Read();
            using Gate.Pass sight = ReadWalls();
            byte sees;
            ambit_interest_sees_place(index, observer, space, place, &sees).Check();
            return sees != 0;
        }

        /// <summary>Why the entity is in or out of the set, at their present positions.</summary>
        public Explanation Explain(ulong observer, ulong entity)
        {
            using Lease index = handle.Read();
            using Gate.Pass sight = ReadWalls();
            Explanation why;
            Status status = ambit_interest_explain(index, observer, entity, &why);
            explainFault.Rethrow();
            status.Check();
            return why;
        }

        /// <summary>Where the entity is now, or null if there is no such entity.</summary>
        public Vec3? PositionOf(ulong entity)
        {
            using Lease index = handle.Read();
            Vec3 position;
            return ambit_interest_position_of(index, entity, &position).IsFound()
                ? position
                : (Vec3?)null;
        }

        internal Lease Read() => handle.Read();

        /// <summary>The native index keeps its walls alive, so this needs no lease.</summary>
        internal Gate.Pass ReadWalls() => walls != null ? walls.Gate.Read() : default;
    }
}
