// Mirrors <ambit/c/client.h>. Tests/HeaderTests.cs holds the two together.

using System;
using System.Runtime.InteropServices;

namespace Ambit.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeMove
    {
        public uint Size;
        public float TickSeconds;
        public void* Input;
        public nuint InputSize;
        public uint Kind;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct ClientDef
    {
        public uint Size;
        public uint GameVersion;
        public byte* Game;
        public byte* Token;
        public byte* Server;
        public byte* Name;
        public byte* TrustedCertificates;
        public IntPtr Context;
        public IntPtr Move;
        public IntPtr OnInput;
        public byte UseWebsocket;
        public byte Resume;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeClientState
    {
        public ClientPhase Phase;
        public uint Space;
        public byte* Map;
        public Box2 Bounds;
        public ulong Entity, Carrier, Vehicle;
        public ulong NewestTick;
        public double Moment;
        public ulong InputNumber, RefusedInputs;
        public double RoundTripS, ViewDelayS;
        public byte* EndReason, EndText;
        public byte* Ticket;
        public MotionState Predicted;
        public byte IsLinkDown;
        public byte IsShortOfBudget;
        public byte HasCustomViews;
        public ulong Handoffs;
        public uint Node;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeKindInfo
    {
        public byte* Name;
        public uint PropertyCount;
        public float Height, EyeHeight, SolidRadius;
        public byte IsProjectile;
        public byte Tumbles;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativePropertyInfo
    {
        public byte* Name;
        public PropertyType Type;
        public byte IsCollection;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeValue
    {
        public double Number;
        public NativeBytes Bytes;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeKey
    {
        public ulong Number;
        public NativeBytes Text;
        public byte IsText;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeEntry
    {
        public NativeKey Key;
        public NativeValue Value;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeEvent
    {
        public ClientEventType Type;
        public uint Code;
        public ulong Entity;
        public ulong Request;
        public NativeValue Value, OldValue;
        public NativeKey Key;
        public uint Kind;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_default_client_def(ClientDef* def, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_create(ClientDef* def, IntPtr* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void ambit_client_destroy(IntPtr client);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_disconnect(IntPtr client);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_set_input(IntPtr client, void* input, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_update(
            IntPtr client, double waitS, NativeEvent** events, nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_draw(IntPtr client, Drawn** drawn, nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_get_state(
            IntPtr client, NativeClientState* result, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_send(
            IntPtr client, uint type, void* data, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_request(
            IntPtr client, uint type, void* data, nuint size, double timeoutS, ulong* request);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_message_type(byte* fullName, uint* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_entities(
            IntPtr client, ulong* result, nuint capacity, nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_kind_of(IntPtr client, ulong entity, uint* kind);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_value(
            IntPtr client, ulong entity, byte* property, NativeValue* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_entries(
            IntPtr client, ulong entity, byte* collection, NativeEntry* result, nuint capacity,
            nuint* count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_get_server(
            IntPtr client, ServerInfo* result, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_get_kind(
            IntPtr client, uint kind, NativeKindInfo* result, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_get_property(
            IntPtr client, uint kind, uint property, NativePropertyInfo* result, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_constant(
            IntPtr client, byte* name, double* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_walls(IntPtr client, IntPtr* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_slide(
            IntPtr client, Circle* body, Vec2 step, Vec2* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_walk(
            IntPtr client, Cylinder* body, Vec3 step, Gait gait, Stride* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_predict(
            IntPtr client, void* input, nuint size, MotionState* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_aim_at(
            IntPtr client, Vec3 target, void* input, nuint size, Aim* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_client_launch(
            IntPtr client, byte* kind, float heading, float pitch, ulong* sprite);
    }
}
