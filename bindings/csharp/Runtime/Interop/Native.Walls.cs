// Mirrors <ambit/c/walls.h>. Tests/HeaderTests.cs holds the two together.

using System;
using System.Runtime.InteropServices;

namespace Ambit.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct WallDef
    {
        public uint Size;
        public uint Space;
        public Vec2* Points;
        public nuint PointCount;
        public float Base, Top;
        public byte Solid;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_default_wall_def(WallDef* def, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_create(IntPtr* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void ambit_walls_destroy(IntPtr walls);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_add(IntPtr walls, ulong wall, WallDef* def);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_remove(IntPtr walls, ulong wall);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_share(IntPtr walls, uint space, uint source);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_unshare(IntPtr walls, uint space);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_ids(
            IntPtr walls, ulong* result, nuint capacity, nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_find(
            IntPtr walls, ulong wall, WallDef* result, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_overlaps(
            IntPtr walls, uint space, Circle* body, byte* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_overlaps3(
            IntPtr walls, uint space, Cylinder* body, byte* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_cast(
            IntPtr walls, uint space, Ray2* ray, WallHit* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_cast3(
            IntPtr walls, uint space, Ray3* ray, WallHit* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_blocks(
            IntPtr walls, uint space, Vec2 from, Vec2 to, byte* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_blocks3(
            IntPtr walls, uint space, Vec3 from, Vec3 to, byte* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_hides(
            IntPtr walls, uint space, Vec2 from, Vec2 to, float margin, byte* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_hides3(
            IntPtr walls, uint space, Vec3 from, Vec3 to, float stature, float margin,
            byte* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_slide(
            IntPtr walls, uint space, Circle* body, Vec2 step, Vec2* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_walls_walk(
            IntPtr walls, uint space, Cylinder* body, Vec3 step, Gait gait, Stride* result);
    }
}
