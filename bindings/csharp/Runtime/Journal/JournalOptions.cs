using System.Collections.Generic;
using Ambit.Interop;

namespace Ambit
{
    /// <summary>
    /// What a journal writes. A null member takes the default in brackets. A megabyte is 1,000,000
    /// bytes.
    /// </summary>
    public struct JournalOptions
    {
        /// <summary>Each run gets a subfolder of this one ("logs").</summary>
        public string? Directory { get; set; }
        /// <summary>Whether to write the interest log (true).</summary>
        public bool? Log { get; set; }
        /// <summary>Whether to write the recording (true).</summary>
        public bool? Recording { get; set; }
        /// <summary>The size at which a new log file is started (256).</summary>
        public double? MaxFileMb { get; set; }
        /// <summary>The cap on all the logs in the folder. The oldest go first (2,000).</summary>
        public double? MaxTotalMb { get; set; }
        /// <summary>The same for recordings (2,000).</summary>
        public double? RecordingMaxTotalMb { get; set; }
        /// <summary>The share of that cap which is not thinned, above 0 (1).</summary>
        public double? RecordingExactShare { get; set; }
        /// <summary>How much may wait for the disk before ticks are dropped (8).</summary>
        public double? MaxQueueMb { get; set; }
        /// <summary>If there are any, only these observers are logged.</summary>
        public IReadOnlyList<ulong>? LogObservers { get; set; }
        /// <summary>If there are any, only these events are logged, such as "enter".</summary>
        public IReadOnlyList<string>? LogEvents { get; set; }
        /// <summary>Ticks in a second (30).</summary>
        public double? TickRate { get; set; }
        /// <summary>The usual view's radii, to describe the run (50 and 55).</summary>
        public Radii? Radii { get; set; }
        /// <summary>The world's bounds, for the inspector.</summary>
        public Box2? Bounds { get; set; }
        /// <summary>Your settings, to describe the run.</summary>
        public string? SettingsToml { get; set; }

        internal readonly unsafe JournalDef ToDef(Scratch scratch)
        {
            JournalDef def;
            Native.ambit_default_journal_def(&def, (nuint)sizeof(JournalDef)).Check();
            def.Dir = Directory != null ? scratch.Text(Directory) : def.Dir;
            def.Log = Log?.ToByte() ?? def.Log;
            def.Recording = Recording?.ToByte() ?? def.Recording;
            def.MaxFileMb = MaxFileMb ?? def.MaxFileMb;
            def.MaxTotalMb = MaxTotalMb ?? def.MaxTotalMb;
            def.RecordingMaxTotalMb = RecordingMaxTotalMb ?? def.RecordingMaxTotalMb;
            def.RecordingExactShare = RecordingExactShare ?? def.RecordingExactShare;
            def.MaxQueueMb = MaxQueueMb ?? def.MaxQueueMb;
            def.LogObservers = scratch.List(LogObservers, out def.LogObserverCount);
            def.LogEvents = scratch.Texts(LogEvents, out def.LogEventCount);
            def.TickRate = TickRate ?? def.TickRate;
            def.Radii = Radii ?? def.Radii;
            def.Bounds = Bounds ?? def.Bounds;
            def.SettingsToml = scratch.Text(SettingsToml);
            return def;
        }
    }

    /// <summary>How a journal's writing is going.</summary>
    public readonly struct JournalStatus
    {
        private readonly NativeJournalStatus native;

        internal JournalStatus(in NativeJournalStatus native, string folder, string lastError) =>
            (this.native, Folder, LastError) = (native, folder, lastError);

        /// <summary>This run's folder.</summary>
        public string Folder { get; }
        /// <summary>Why the latest failed write failed; empty if none has.</summary>
        public string LastError { get; }
        /// <summary>How many writes have failed.</summary>
        public ulong WriteErrors => native.WriteErrors;
        /// <summary>How many series of ticks a slow disk or a failed write has cost.</summary>
        public ulong Gaps => native.Gaps;
        /// <summary>How many ticks were in those gaps.</summary>
        public ulong SkippedTicks => native.SkippedTicks;
        /// <summary>How much has been written to the log.</summary>
        public ulong LogBytes => native.LogBytes;
        /// <summary>How much has been written to the recording.</summary>
        public ulong RecordingBytes => native.RecordingBytes;
        /// <summary>How many hours fit in the log's cap at this rate; 0 until known.</summary>
        public double LogHours => native.LogHours;
        /// <summary>The same for the recording.</summary>
        public double RecordingHours => native.RecordingHours;
    }
}
