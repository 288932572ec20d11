using System;
using Ambit.Interop;
using static Ambit.Interop.Native;

namespace Ambit
{
    /// <summary>A shot and its verdict, for <c>ambit-inspect shot</c>.</summary>
    public struct ShotRecord
    {
        /// <summary>Unique in the run, and best if it rises with time.</summary>
        public ulong Id { get; set; }
        /// <summary>The entity that fired.</summary>
        public ulong Shooter { get; set; }
        /// <summary>The observer of the client that fired.</summary>
        public ulong? Observer { get; set; }
        /// <summary>The entity that was hit.</summary>
        public ulong? Target { get; set; }
        /// <summary>For a projectile's impact, the id of the shot that launched it.</summary>
        public ulong? LaunchedBy { get; set; }
        /// <summary>The space that it was fired in.</summary>
        public uint Space { get; set; }
        /// <summary>The moment that the client said it was showing.</summary>
        public double Claimed { get; set; }
        /// <summary>The moment that you rewound to.</summary>
        public double Used { get; set; }
        /// <summary>A short word, such as "rifle".</summary>
        public string? Weapon { get; set; }
        /// <summary>A short word, such as "hit".</summary>
        public string? Verdict { get; set; }
        /// <summary>A short word, such as "wall".</summary>
        public string? Reason { get; set; }
        /// <summary>The name of the hitbox that was hit.</summary>
        public string? Hitbox { get; set; }

        internal readonly unsafe ShotDef ToDef(Scratch scratch)
        {
            ShotDef def;
            ambit_default_shot_def(&def, (nuint)sizeof(ShotDef)).Check();
            def.Id = Id;
            def.Shooter = Shooter;
            def.HasObserver = Observer.Unpack(ref def.Observer);
            def.HasTarget = Target.Unpack(ref def.Target);
            def.HasLaunchedBy = LaunchedBy.Unpack(ref def.LaunchedBy);
            def.Space = Space;
            def.Claimed = Claimed;
            def.Used = Used;
            def.Weapon = scratch.Text(Weapon);
            def.Verdict = scratch.Text(Verdict);
            def.Reason = scratch.Text(Reason);
            def.Hitbox = scratch.Text(Hitbox);
            return def;
        }
    }

    public sealed unsafe partial class Journal
    {
        private delegate void ShapeSetter(ref ShotDef def, void* shape);

        /// <summary>
        /// Records a shot. With the history that judged it, its target and the other
        /// <paramref name="bodies"/> are recorded as they were then, for the inspector to draw.
        /// </summary>
        public void Shot(
            in ShotRecord shot, Ray2 ray, History? history = null,
            ReadOnlySpan<ulong> bodies = default) =>
            Record(shot, bodies, history, null, &ray, (ref ShotDef def, void* shape) =>
                def.Ray = (Ray2*)shape);

        /// <summary>Records a shot of another shape, in the same way.</summary>
        public void Shot(
            in ShotRecord shot, Cone2 cone, History? history = null,
            ReadOnlySpan<ulong> bodies = default) =>
            Record(shot, bodies, history, null, &cone, (ref ShotDef def, void* shape) =>
                def.Cone = (Cone2*)shape);

        /// <summary>Records a shot of another shape, in the same way.</summary>
        public void Shot(
            in ShotRecord shot, Circle blast, History? history = null,
            ReadOnlySpan<ulong> bodies = default) =>
            Record(shot, bodies, history, null, &blast, (ref ShotDef def, void* shape) =>
                def.Circle = (Circle*)shape);

        /// <summary>Records a shot of another shape, in the same way.</summary>
        public void Shot(
            in ShotRecord shot, Ray3 ray, History3? history = null,
            ReadOnlySpan<ulong> bodies = default) =>
            Record(shot, bodies, null, history, &ray, (ref ShotDef def, void* shape) =>
                def.Ray3 = (Ray3*)shape);

        /// <summary>Records a shot of another shape, in the same way.</summary>
        public void Shot(
            in ShotRecord shot, Cone3 cone, History3? history = null,
            ReadOnlySpan<ulong> bodies = default) =>
            Record(shot, bodies, null, history, &cone, (ref ShotDef def, void* shape) =>
                def.Cone3 = (Cone3*)shape);

        /// <summary>Records a shot of another shape, in the same way.</summary>
        public void Shot(
            in ShotRecord shot, Sphere blast, History3? history = null,
            ReadOnlySpan<ulong> bodies = default) =>
            Record(shot, bodies, null, history, &blast, (ref ShotDef def, void* shape) =>
                def.Sphere = (Sphere*)shape);

        private void Record(
            in ShotRecord shot, ReadOnlySpan<ulong> bodies, History? history, History3? history3,
            void* shape, ShapeSetter setShape)
        {
            using Lease journal = handle.Write();
            using Lease flat = history != null ? history.Read() : default;
            using Lease raised = history3 != null ? history3.Read() : default;
            using Scratch scratch = Scratch.Open();
            ShotDef def = shot.ToDef(scratch);
            def.History = flat;
            def.History3 = raised;
            def.Bodies = scratch.Copy(bodies, out def.BodyCount);
            setShape(ref def, shape);
            ambit_journal_shot(journal, &def).Check();
        }
    }
}
