using System;
using System.Threading;

namespace Ambit.Interop
{
    /// <summary>
    /// Admits many readers or one writer, and never waits. A call that breaks the library's rule
    /// for threads gets an exception, where it would otherwise corrupt native memory.
    /// </summary>
    internal sealed class Gate
    {
        private readonly string owner;

        /// <summary>The number of readers, or else minus the id of the writer's thread.</summary>
        private int state;

        public Gate(string owner) => this.owner = owner;

        public Pass Read()
        {
            while (true)
            {
                int readers = Volatile.Read(ref state);
                if (readers < 0)
                {
                    throw Busy();
                }
                if (Interlocked.CompareExchange(ref state, readers + 1, readers) == readers)
                {
                    return new Pass(this, 1);
                }
            }
        }

        public Pass Write()
        {
            int writer = -Environment.CurrentManagedThreadId;
            return Interlocked.CompareExchange(ref state, writer, 0) == 0
                ? new Pass(this, writer)
                : throw Busy();
        }

        /// <summary>As <see cref="Write"/>, but the writer's callbacks may come in too.</summary>
        public Pass Reenter() =>
            Volatile.Read(ref state) == -Environment.CurrentManagedThreadId ? default : Write();

        private InvalidOperationException Busy() => new InvalidOperationException(
            $"The {owner} is in use, by another thread or by the call that ran this callback.");

        public readonly ref struct Pass
        {
            private readonly Gate? gate;
            private readonly int share;

            public Pass(Gate gate, int share) => (this.gate, this.share) = (gate, share);

            public void Dispose()
            {
                if (gate != null)
                {
                    Interlocked.Add(ref gate.state, -share);
                }
            }
        }
    }
}
