using System;

namespace Ambit
{
    /// <summary>
    /// Room for a query's results, which grows to fit them. Keep one and pass it to each query, and
    /// queries allocate nothing. The span that a query returns lasts until the buffer is next used.
    /// </summary>
    /// <typeparam name="T">The type of one result.</typeparam>
    public sealed class ResultBuffer<T>
    {
        private T[] items;

        /// <summary>Makes a buffer that need not grow for up to so many results.</summary>
        public ResultBuffer(int capacity = 64) => items = new T[capacity];

        /// <summary>An array of at least that length, whose contents mean nothing.</summary>
        internal T[] Reserve(int count)
        {
            T[] room = items;
            return room.Length >= count ? room : items = new T[checked(count + count / 2)];
        }

        internal Memory<T> Keep(ReadOnlySpan<T> results)
        {
            T[] room = Reserve(results.Length);
            results.CopyTo(room);
            return room.AsMemory(0, results.Length);
        }
    }
}
