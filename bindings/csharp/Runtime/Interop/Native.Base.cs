// Mirrors <ambit/c/base.h>. Tests/HeaderTests.cs holds the two together.

using System.Runtime.InteropServices;

namespace Ambit.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeBytes
    {
        public byte* Data;
        public nuint Size;
    }

    internal static unsafe partial class Native
    {
        private const string Name = "ambit";
        private const CallingConvention Cdecl = CallingConvention.Cdecl;

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern uint ambit_api_version();

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern byte* ambit_last_error();

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Vec2 ambit_direction_of(float angle);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern float ambit_angle_of(Vec2 direction);
    }
}
