using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Ambit.Interop
{
    /// <summary>
    /// Native memory for the arguments of one call, valid until this is disposed. Each thread keeps
    /// its blocks for the next call, so a call allocates nothing once they have grown.
    /// </summary>
    internal readonly unsafe ref struct Scratch
    {
        [ThreadStatic]
        private static Blocks? threadsBlocks;

        private readonly Blocks blocks;
        private readonly int usedBefore;

        private Scratch(Blocks blocks) => (this.blocks, usedBefore) = (blocks, blocks.Used);

        public static Scratch Open() => new Scratch(threadsBlocks ??= new Blocks());

        public void Dispose() => blocks.Used = usedBefore;

        public T* Take<T>(int count) where T : unmanaged =>
            (T*)blocks.Take(checked(count * sizeof(T)));

        public T* Copy<T>(ReadOnlySpan<T> items, out nuint count) where T : unmanaged
        {
            T* copy = Take<T>(items.Length);
            items.CopyTo(new Span<T>(copy, items.Length));
            count = (nuint)items.Length;
            return copy;
        }

        public T* List<T>(IReadOnlyList<T>? items, out nuint count) where T : unmanaged
        {
            int length = items?.Count ?? 0;
            T* copy = Take<T>(length);
            for (int index = 0; index < length; ++index)
            {
                copy[index] = items![index];
            }
            count = (nuint)length;
            return copy;
        }

        /// <summary>Null stays null, which the library refuses where text is required.</summary>
        public byte* Text(string? text)
        {
            if (text == null)
            {
                return null;
            }
            if (text.Contains('\0'))
            {
                throw new ArgumentException("Text may not hold U+0000, which would cut it short.");
            }
            int room = Encoding.UTF8.GetMaxByteCount(text.Length);
            byte* bytes = Take<byte>(room + 1);
            fixed (char* first = text)
            {
                bytes[Encoding.UTF8.GetBytes(first, text.Length, bytes, room)] = 0;
            }
            return bytes;
        }

        public byte** Texts(IReadOnlyList<string>? texts, out nuint count)
        {
            int length = texts?.Count ?? 0;
            var all = (byte**)Take<IntPtr>(length);
            for (int index = 0; index < length; ++index)
            {
                all[index] = Text(texts![index]);
            }
            count = (nuint)length;
            return all;
        }

        private sealed class Blocks
        {
            private const int LeastSize = 256;

            private readonly List<(IntPtr Start, int Size)> all = new List<(IntPtr, int)>();

            ~Blocks()
            {
                foreach ((IntPtr start, _) in all)
                {
                    Marshal.FreeHGlobal(start);
                }
            }

            public int Used { get; set; }

            public IntPtr Take(int size)
            {
                if (Used == all.Count)
                {
                    all.Add((Marshal.AllocHGlobal(LeastSize), LeastSize));
                }
                if (all[Used].Size < size)
                {
                    all[Used] = (Marshal.ReAllocHGlobal(all[Used].Start, (IntPtr)size), size);
                }
                return all[Used++].Start;
            }
        }
    }
}
