using System;
using Ambit.Interop;

namespace Ambit
{
    /// <summary>
    /// Managed copies of the bytes that a client hands out between two updates. One that is kept
    /// too long shows other bytes, where a native pointer would dangle.
    /// </summary>
    internal sealed class ByteStore
    {
        /// <summary>Bounds the memory of a client that is read but never updated.</summary>
        private const int LargestGrowth = 16 << 20;

        private byte[] block = new byte[4096];
        private int used;

        public void Clear() => used = 0;

        public unsafe ReadOnlyMemory<byte> Keep(NativeBytes bytes)
        {
            int size = checked((int)bytes.Size);
            if (size == 0)
            {
                return default;
            }
            if (size > block.Length - used)
            {
                // The copies made so far keep the old block alive.
                block = new byte[Math.Max(size, Math.Min(2 * block.Length, LargestGrowth))];
                used = 0;
            }
            Memory<byte> copy = block.AsMemory(used, size);
            new ReadOnlySpan<byte>(bytes.Data, size).CopyTo(copy.Span);
            used += size;
            return copy;
        }
    }
}
