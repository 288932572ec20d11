using System;
using System.Text;

namespace Ambit.Interop
{
    /// <summary>Reads the library's text, which ends at a zero byte.</summary>
    internal static unsafe class Utf8
    {
        public static ReadOnlySpan<byte> Bytes(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
            {
                ++length;
            }
            return new ReadOnlySpan<byte>(text, length);
        }

        public static string Decode(byte* text) => Encoding.UTF8.GetString(Bytes(text));
    }

    /// <summary>Text that is read often and seldom changes, and so is decoded only then.</summary>
    internal unsafe struct CachedText
    {
        private byte[]? bytes;
        private string text;

        public string Read(byte* current)
        {
            ReadOnlySpan<byte> latest = Utf8.Bytes(current);
            if (bytes == null || !latest.SequenceEqual(bytes))
            {
                text = Encoding.UTF8.GetString(latest);
                bytes = latest.ToArray();
            }
            return text;
        }
    }
}
