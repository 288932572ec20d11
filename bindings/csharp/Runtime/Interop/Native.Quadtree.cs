// Mirrors <ambit/c/quadtree.h>. Tests/HeaderTests.cs holds the two together.

using System;
using System.Runtime.InteropServices;

namespace Ambit.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    internal struct QuadtreeDef
    {
        public uint Size;
        public uint LeafSize;
        public float SmallestCell;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_default_quadtree_def(QuadtreeDef* def, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_quadtree_create(QuadtreeDef* def, IntPtr* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void ambit_quadtree_destroy(IntPtr tree);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_quadtree_insert(
            IntPtr tree, QuadtreeItem* items, nuint count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_quadtree_move(
            IntPtr tree, ulong* ids, Box2* boxes, nuint count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_quadtree_set_layers(IntPtr tree, ulong id, uint layers);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_quadtree_remove(IntPtr tree, ulong id);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_quadtree_size(IntPtr tree, nuint* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_quadtree_find(
            IntPtr tree, ulong id, QuadtreeItem* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_quadtree_query_box(
            IntPtr tree, Box2* box, uint mask, ulong* result, nuint capacity, nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_quadtree_query_circle(
            IntPtr tree, Circle* circle, uint mask, ulong* result, nuint capacity, nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_quadtree_query_cone(
            IntPtr tree, Cone2* cone, uint mask, ulong* result, nuint capacity, nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_quadtree_pairs(
            IntPtr tree, uint mask, ItemPair* result, nuint capacity, nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_quadtree_nearest(
            IntPtr tree, Vec2 point, uint mask, FoundItem* result, nuint most, nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_quadtree_cast(
            IntPtr tree, Ray2* ray, uint mask, FoundItem* result, nuint most, nuint* count);
    }
}
