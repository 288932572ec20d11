using System;
using System.Runtime.InteropServices;
using System.Text;
using Ambit.Interop;

namespace Ambit
{
    /// <summary>The value of a property or an entry, or the body of a message.</summary>
    public readonly struct PropertyValue
    {
        internal PropertyValue(in NativeValue value, ByteStore store) =>
            (Number, Bytes) = (value.Number, store.Keep(value.Bytes));

        /// <summary>Its value as a number.</summary>
        public double Number { get; }
        /// <summary>Its bytes or its UTF-8, until the client's next update.</summary>
        public ReadOnlyMemory<byte> Bytes { get; }
        /// <summary>Its value as a flag.</summary>
        public bool Flag => Number != 0;
        /// <summary>Its value as an entity, or 0 for none.</summary>
        public ulong Entity => (ulong)Number;

        /// <summary>Decodes <see cref="Bytes"/>, and so allocates a string.</summary>
        public string GetText() => Encoding.UTF8.GetString(Bytes.Span);

        /// <summary>The struct at an offset in its bytes, or null if they are too few.</summary>
        public unsafe T? Read<T>(int offset = 0) where T : unmanaged =>
            Bytes.Length - offset >= sizeof(T)
                ? MemoryMarshal.Read<T>(Bytes.Span.Slice(offset))
                : (T?)null;
    }

    /// <summary>Names an entry of a collection, by a number or by text.</summary>
    public readonly struct EntryKey
    {
        internal EntryKey(in NativeKey key, ByteStore store) =>
            (IsText, Number, Bytes) = (key.IsText != 0, key.Number, store.Keep(key.Text));

        /// <summary>Whether the key is text.</summary>
        public bool IsText { get; }
        /// <summary>The key, if it is a number.</summary>
        public ulong Number { get; }
        /// <summary>The key's UTF-8, if it is text, until the client's next update.</summary>
        public ReadOnlyMemory<byte> Bytes { get; }

        /// <summary>Decodes <see cref="Bytes"/>, and so allocates a string.</summary>
        public string GetText() => Encoding.UTF8.GetString(Bytes.Span);
    }

    /// <summary>One entry of a collection.</summary>
    public readonly struct Entry
    {
        internal Entry(in NativeEntry entry, ByteStore store) =>
            (Key, Value) = (new EntryKey(entry.Key, store), new PropertyValue(entry.Value, store));

        /// <summary>Its name in the collection.</summary>
        public EntryKey Key { get; }
        /// <summary>What it holds.</summary>
        public PropertyValue Value { get; }
    }
}
