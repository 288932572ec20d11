// Mirrors <ambit/c/token.h>. Tests/HeaderTests.cs holds the two together.

using System.Runtime.InteropServices;

namespace Ambit.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct TokenDef
    {
        public uint Size;
        public uint LifetimeS;
        public byte* Key;
        public ulong ClientId;
        public byte** Addresses;
        public nuint AddressCount;
        public void* UserData;
        public nuint UserDataSize;
        public int TimeoutS;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_default_token_def(TokenDef* def, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_mint_token(TokenDef* def, byte* result, nuint capacity);
    }
}
