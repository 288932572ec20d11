using System;

namespace Ambit
{
    /// <summary>
    /// Returns false to keep the entity out of the observer's set. It runs within a step, on that
    /// step's threads, and within <see cref="Interest.Explain"/>. It may not use the index.
    /// </summary>
    public delegate bool InterestFilter(ulong observer, ulong entity);

    /// <summary>
    /// Your job system. It calls <paramref name="task"/> once with each number below
    /// <paramref name="count"/>, in any order and on any threads, and returns when all are done.
    /// </summary>
    public delegate void TaskRunner(int count, Action<int> task);

    /// <summary>How an index works. A null member takes the default in brackets.</summary>
    public struct InterestOptions
    {
        /// <summary>For line of sight. They may change between steps.</summary>
        public Walls? Walls { get; set; }
        /// <summary>How many steps an entity stays in a set after walls hide it (10).</summary>
        public uint? LingerSteps { get; set; }
        /// <summary>Applies to observers that are <see cref="ObserverRules.Filtered"/>.</summary>
        public InterestFilter? Filter { get; set; }
        /// <summary>Runs a step on several threads. The result is the same.</summary>
        public TaskRunner? RunTasks { get; set; }
        /// <summary>How many parts that makes of a step, up to 256 (one for each CPU).</summary>
        public uint? TaskCount { get; set; }
    }
}
