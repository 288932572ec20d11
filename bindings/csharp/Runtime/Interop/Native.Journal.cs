// Mirrors <ambit/c/journal.h>. Tests/HeaderTests.cs holds the two together.

using System;
using System.Runtime.InteropServices;

namespace Ambit.Interop
{
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct JournalDef
    {
        public uint Size;
        public byte Log, Recording;
        public byte* Dir;
        public double MaxFileMb, MaxTotalMb;
        public double RecordingMaxTotalMb, RecordingExactShare;
        public double MaxQueueMb;
        public ulong* LogObservers;
        public nuint LogObserverCount;
        public byte** LogEvents;
        public nuint LogEventCount;
        public double TickRate;
        public Radii Radii;
        public Box2 Bounds;
        public byte* SettingsToml;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct ShotDef
    {
        public uint Size;
        public uint Space;
        public ulong Id;
        public ulong Shooter;
        public ulong Observer;
        public ulong Target;
        public ulong LaunchedBy;
        public double Claimed, Used;
        public byte* Weapon, Verdict, Reason, Hitbox;
        public Ray2* Ray;
        public Cone2* Cone;
        public Circle* Circle;
        public Ray3* Ray3;
        public Cone3* Cone3;
        public Sphere* Sphere;
        public IntPtr History;
        public IntPtr History3;
        public ulong* Bodies;
        public nuint BodyCount;
        public byte HasObserver, HasTarget, HasLaunchedBy;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct NativeJournalStatus
    {
        public ulong Gaps, SkippedTicks;
        public ulong LogBytes, RecordingBytes;
        public ulong WriteErrors;
        public byte* LastError, Folder;
        public double LogHours, RecordingHours;
    }

    internal static unsafe partial class Native
    {
        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_default_journal_def(JournalDef* def, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_default_shot_def(ShotDef* def, nuint size);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_create(JournalDef* def, IntPtr* result);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern void ambit_journal_destroy(IntPtr journal);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_join(
            IntPtr journal, ulong observer, byte* clientId, byte* name);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_quit(
            IntPtr journal, ulong observer, byte* reason);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_describe(
            IntPtr journal, ulong entity, byte* kind, NativeHitbox* hitboxes, nuint count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_describe3(
            IntPtr journal, ulong entity, byte* kind, NativeHitbox3* hitboxes, nuint count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_headings(
            IntPtr journal, ulong* entities, float* headings, nuint count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_number(
            IntPtr journal, ulong entity, byte* name, double value);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_flag(
            IntPtr journal, ulong entity, byte* name, byte value);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_text(
            IntPtr journal, ulong entity, byte* name, byte* value);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_event(
            IntPtr journal, byte* name, byte* text, ulong* entity, ulong* observer);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_shot(IntPtr journal, ShotDef* def);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_command(IntPtr journal, byte* text, byte* error);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_links(
            IntPtr journal, LinkReport* links, nuint count);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_undelivered(
            IntPtr journal, ulong observer, ulong* entities, nuint count, Holdup holdup);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_outage(
            IntPtr journal, ulong observer, Outage outage);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_describe_space(
            IntPtr journal, uint space, byte* mapName, Box2* bounds);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_phase(IntPtr journal, byte* name, float ms);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_sent(IntPtr journal, ulong bytes);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_end_tick(
            IntPtr journal, ulong tick, double unixTimeS, IntPtr interest);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_flush(IntPtr journal);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_close(IntPtr journal);

        [DllImport(Name, CallingConvention = Cdecl)]
        public static extern Status ambit_journal_get_status(
            IntPtr journal, NativeJournalStatus* result, nuint size);
    }
}
