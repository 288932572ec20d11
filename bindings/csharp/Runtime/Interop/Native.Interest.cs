// Mirrors <ambit/c/interest.h>. Tests/HeaderTests.cs holds the two together.

using System;
using System.Runtime.InteropServices;

namespace Ambit.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    internal struct InterestDef
    {
        public uint Size;
        public uint LingerSteps;
        public IntPtr Walls;
        public IntPtr Context;
        public IntPtr Filter;
        public IntPtr RunTasks;
        public uint TaskCount;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct EntityDef
    {
        public uint Size;
        public uint Space;
        public uint Layers;
        public uint Group;
        public ulong Owner;
        public ulong Parent;
        public Radii Range;
        public byte HasGroup, HasOwner, HasParent, HasRange;
        public Audience AlwaysFor;
        public Audience OnlyFor;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct ViewDef
    {
        public uint Size;
        public ViewShape Shape;
        public ViewMeasure Measure;
        public byte HasFollows;
        public ulong Follows;
        public Vec3 Position;
        public Radii Radii;
        public float Aspect;
        public Vec2 Facing;
        public float EnterAngle, LeaveAngle;
        public Radii HalfHeight;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct ObserverDef
    {
        public uint Size;
        public uint Space;
        public uint Layers;
        public uint MaxVisible;
        public ulong Self;
        public ViewDef* Views;
        public nuint ViewCount;
        public uint* Groups;
        public nuint GroupCount;
        public float SightMargin;
        public float SightStature;
        public byte HasSelf, HasSightMargin;
        public byte Filtered;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern byte* ambit_reason_name(Reason reason);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_default_interest_def(InterestDef* def, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_default_entity_def(EntityDef* def, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_default_view_def(ViewDef* def, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_default_observer_def(ObserverDef* def, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_create(InterestDef* def, IntPtr* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void ambit_interest_destroy(IntPtr interest);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_add_entity(
            IntPtr interest, ulong entity, Vec3 position, EntityDef* def);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_set_entity(
            IntPtr interest, ulong entity, EntityDef* def);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_remove_entity(IntPtr interest, ulong entity);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_move_entities(
            IntPtr interest, ulong* entities, Vec2* positions, nuint count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_move_entities3(
            IntPtr interest, ulong* entities, Vec3* positions, nuint count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_add_observer(
            IntPtr interest, ulong observer, ObserverDef* def);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_add_observer_around(
            IntPtr interest, ulong observer, ulong entity, Radii radii);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_set_observer(
            IntPtr interest, ulong observer, ObserverDef* def);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_remove_observer(IntPtr interest, ulong observer);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_move_views(
            IntPtr interest, ViewMove* moves, nuint count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_step(
            IntPtr interest, Change** changes, nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_sees(
            IntPtr interest, ulong observer, ulong entity, byte* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_set_of(
            IntPtr interest, ulong observer, ulong* result, nuint capacity, nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_observers_of(
            IntPtr interest, ulong entity, ulong* result, nuint capacity, nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_sees_place(
            IntPtr interest, ulong observer, uint space, Vec3 place, byte* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_explain(
            IntPtr interest, ulong observer, ulong entity, Explanation* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_interest_position_of(
            IntPtr interest, ulong entity, Vec3* result);
    }
}
