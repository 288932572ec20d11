// Mirrors <ambit/c/history.h>. Tests/HeaderTests.cs holds the two together.

using System;
using System.Runtime.InteropServices;

namespace Ambit.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    internal struct HistoryDef
    {
        public uint Size;
        public uint Ticks;
        public ulong FirstTick;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeHitbox
    {
        public byte* Name;
        public Pose2 Pose;
        public Vec2 HalfSize;
        public float Radius;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeHitbox3
    {
        public byte* Name;
        public Pose3 Pose;
        public Vec3 HalfSize;
        public float Radius;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct BodyDef
    {
        public uint Size;
        public uint Shape;
        public uint Space;
        public uint Layers;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct HitQueryDef
    {
        public uint Size;
        public uint Space;
        public double Moment;
        public ulong Ignore;
        public uint Mask;
        public byte HasIgnore;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeHit
    {
        public ulong Entity;
        public byte* HitboxName;
        public uint Hitbox;
        public Vec3 Point, Normal;
        public float Distance;
        public byte Alive;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_default_history_def(HistoryDef* def, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_default_body_def(BodyDef* def, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_default_hit_query_def(HitQueryDef* def, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history_create(HistoryDef* def, IntPtr* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void ambit_history_destroy(IntPtr history);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history_add_shape(
            IntPtr history, NativeHitbox* hitboxes, nuint count, uint* shape);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history_add(
            IntPtr history, ulong entity, BodyDef* def, Pose2* pose);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history_move(
            IntPtr history, ulong* entities, Pose2* poses, nuint count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history_teleport(
            IntPtr history, ulong entity, Pose2* pose, uint space);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history_reshape(IntPtr history, ulong entity, uint shape);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history_remove(IntPtr history, ulong entity);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history_advance(IntPtr history);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history_span(IntPtr history, ulong* oldest, ulong* now);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history_pose_at(
            IntPtr history, ulong entity, double moment, Pose2* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history_cast(
            IntPtr history, Ray2* ray, HitQueryDef* query, NativeHit* result, nuint most,
            nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history_arc(
            IntPtr history, Cone2* cone, HitQueryDef* query, NativeHit* result, nuint most,
            nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history_blast(
            IntPtr history, Circle* circle, HitQueryDef* query, NativeHit* result, nuint most,
            nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history3_create(HistoryDef* def, IntPtr* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void ambit_history3_destroy(IntPtr history);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history3_add_shape(
            IntPtr history, NativeHitbox3* hitboxes, nuint count, uint* shape);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history3_add(
            IntPtr history, ulong entity, BodyDef* def, Pose3* pose);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history3_move(
            IntPtr history, ulong* entities, Pose3* poses, nuint count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history3_animate(
            IntPtr history, ulong* entities, Pose3* poses, nuint count, nuint hitboxCount);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history3_teleport(
            IntPtr history, ulong entity, Pose3* pose, uint space);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history3_reshape(
            IntPtr history, ulong entity, uint shape);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history3_remove(IntPtr history, ulong entity);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history3_advance(IntPtr history);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history3_span(IntPtr history, ulong* oldest, ulong* now);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history3_pose_at(
            IntPtr history, ulong entity, double moment, Pose3* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history3_cast(
            IntPtr history, Ray3* ray, HitQueryDef* query, NativeHit* result, nuint most,
            nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history3_arc(
            IntPtr history, Cone3* cone, HitQueryDef* query, NativeHit* result, nuint most,
            nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_history3_blast(
            IntPtr history, Sphere* sphere, HitQueryDef* query, NativeHit* result, nuint most,
            nuint* count);
    }
}
