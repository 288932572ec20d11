using System;
using System.Runtime.InteropServices;

namespace Ambit.Interop
{
    /// <summary>A native query that takes <c>out</c>, <c>capacity</c> and <c>count</c>.</summary>
    internal unsafe delegate Status Query<TArguments, T>(
        TArguments arguments, T* results, nuint capacity, nuint* count) where T : unmanaged;

    /// <summary>The conventions that all of the C API follows.</summary>
    internal static unsafe class Calls
    {
        /// <summary>Call it before any other native call, which might replace the error.</summary>
        public static void Check(this Status status)
        {
            if (status != Status.Ok)
            {
                throw new AmbitException(status, Utf8.Decode(Native.ambit_last_error()));
            }
        }

        /// <summary>False for an unknown id. Any other failure throws.</summary>
        public static bool IsFound(this Status status)
        {
            if (status == Status.UnknownId)
            {
                return false;
            }
            status.Check();
            return true;
        }

        /// <summary>
        /// The same items, to be read. In Debian's build of Mono, the members that index, pin and
        /// enumerate a read-only span lack a modifier that .NET Standard gives them, so a call to
        /// one fails. That is also why results are plain spans.
        /// </summary>
        public static Span<T> Portable<T>(this ReadOnlySpan<T> items) =>
            MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(items), items.Length);

        public static byte ToByte(this bool flag) => flag ? (byte)1 : (byte)0;

        /// <summary>Sets a member that has a <c>has_</c> flag, and returns the flag.</summary>
        public static byte Unpack<T>(this T? option, ref T member) where T : struct
        {
            member = option ?? member;
            return option.HasValue.ToByte();
        }

        /// <summary>The length of two spans that must pair up.</summary>
        public static nuint CommonLength(int first, int second, string secondName) =>
            first == second
                ? (nuint)first
                : throw new ArgumentException(
                    $"It has {second} items where {first} are needed.", secondName);

        public static T NotNull<T>(T? value, string name) where T : class =>
            value ?? throw new ArgumentNullException(name);

        /// <summary>Runs a query, and runs it again with more room if that is needed.</summary>
        public static Span<T> Fill<TArguments, T>(
            ResultBuffer<T> buffer, TArguments arguments, Query<TArguments, T> query)
            where T : unmanaged
        {
            NotNull(buffer, nameof(buffer));
            nuint count = 0;
            while (true)
            {
                T[] room = buffer.Reserve(checked((int)count));
                fixed (T* first = room)
                {
                    Status status = query(arguments, first, (nuint)room.Length, &count);
                    if (status != Status.BufferTooSmall)
                    {
                        status.Check();
                        return room.AsSpan(0, (int)count);
                    }
                }
            }
        }
    }
}
