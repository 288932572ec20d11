using System;
using Ambit.Interop;
using static Ambit.Interop.Native;

namespace Ambit
{
    /// <summary>
    /// Writes the interest log and the recording of your own server, for <c>ambit-inspect</c>.
    /// Report what happens during a tick, then call <see cref="EndTick"/>. A native thread writes
    /// the files. If the disk is slow or full, ticks are dropped, and the files record the gap.
    /// </summary>
    public sealed unsafe partial class Journal : IDisposable
    {
        private readonly Handle handle = new Handle(nameof(Journal), ambit_journal_destroy);
        private CachedText folder, lastError;

        /// <summary>Starts a run, in a new subfolder.</summary>
        public Journal(in JournalOptions options = default)
        {
            using Scratch scratch = Scratch.Open();
            JournalDef def = options.ToDef(scratch);
            IntPtr created;
            ambit_journal_create(&def, &created).Check();
            handle.Adopt(created);
        }

        /// <summary>How the writing is going.</summary>
        public JournalStatus Status
        {
            get
            {
                using Lease journal = handle.Write();
                NativeJournalStatus now;
                ambit_journal_get_status(journal, &now, (nuint)sizeof(NativeJournalStatus)).Check();
                return new JournalStatus(
                    now, folder.Read(now.Folder), lastError.Read(now.LastError));
            }
        }

        /// <summary>Finishes the files, if <see cref="Close"/> has not, and frees it.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>Records which client an observer belongs to, until it quits.</summary>
        public void Join(ulong observer, string clientId, string? name = null)
        {
            using Lease journal = handle.Write();
            using Scratch scratch = Scratch.Open();
            ambit_journal_join(journal, observer, scratch.Text(clientId), scratch.Text(name))
                .Check();
        }

        /// <summary>Records that an observer's client has gone, and why.</summary>
        public void Quit(ulong observer, string reason)
        {
            using Lease journal = handle.Write();
            using Scratch scratch = Scratch.Open();
            ambit_journal_quit(journal, observer, scratch.Text(reason)).Check();
        }

        /// <summary>Records an entity's kind and shape, until it leaves the index.</summary>
        public void Describe(ulong entity, string kind, ReadOnlySpan<Hitbox2> hitboxes = default)
        {
            using Lease journal = handle.Write();
            using Scratch scratch = Scratch.Open();
            ambit_journal_describe(
                journal, entity, scratch.Text(kind), Hitbox2.ToNative(hitboxes, scratch),
                (nuint)hitboxes.Length).Check();
        }

        /// <summary>The same, for a shape with height.</summary>
        public void Describe(ulong entity, string kind, ReadOnlySpan<Hitbox3> hitboxes)
        {
            using Lease journal = handle.Write();
            using Scratch scratch = Scratch.Open();
            ambit_journal_describe3(
                journal, entity, scratch.Text(kind), Hitbox3.ToNative(hitboxes, scratch),
                (nuint)hitboxes.Length).Check();
        }

        /// <summary>Records which way entities face. Each holds until the next.</summary>
        public void Headings(ReadOnlySpan<ulong> entities, ReadOnlySpan<float> headings)
        {
            nuint count = Calls.CommonLength(entities.Length, headings.Length, nameof(headings));
            using Lease journal = handle.Write();
            fixed (ulong* ids = entities.Portable())
            fixed (float* angles = headings.Portable())
            {
                ambit_journal_headings(journal, ids, angles, count).Check();
            }
        }

        /// <summary>Records a value, such as health, until the next of that name.</summary>
        public void Value(ulong entity, string name, double number)
        {
            using Lease journal = handle.Write();
            using Scratch scratch = Scratch.Open();
            ambit_journal_number(journal, entity, scratch.Text(name), number).Check();
        }

        /// <summary>The same for a flag.</summary>
        public void Value(ulong entity, string name, bool flag)
        {
            using Lease journal = handle.Write();
            using Scratch scratch = Scratch.Open();
            ambit_journal_flag(journal, entity, scratch.Text(name), flag.ToByte()).Check();
        }

        /// <summary>The same for text. Null removes a value of any type.</summary>
        public void Value(ulong entity, string name, string? text)
        {
            using Lease journal = handle.Write();
            using Scratch scratch = Scratch.Open();
            ambit_journal_text(journal, entity, scratch.Text(name), scratch.Text(text)).Check();
        }

        /// <summary>
        /// Records something that happened, such as a trade, perhaps with the entity that it is
        /// about and the one observer that was told of it.
        /// </summary>
        public void Event(
            string name, string? text = null, ulong? entity = null, ulong? observer = null)
        {
            using Lease journal = handle.Write();
            using Scratch scratch = Scratch.Open();
            ulong about = entity ?? 0, told = observer ?? 0;
            ambit_journal_event(
                journal, scratch.Text(name), scratch.Text(text), entity.HasValue ? &about : null,
                observer.HasValue ? &told : null).Check();
        }

        /// <summary>Logs what an operator asked for, and perhaps why it was not done.</summary>
        public void Command(string text, string? error = null)
        {
            using Lease journal = handle.Write();
            using Scratch scratch = Scratch.Open();
            ambit_journal_command(journal, scratch.Text(text), scratch.Text(error)).Check();
        }

        /// <summary>Records the health of links. Report each about once a second.</summary>
        public void Links(ReadOnlySpan<LinkReport> links)
        {
            using Lease journal = handle.Write();
            fixed (LinkReport* first = links.Portable())
            {
                ambit_journal_links(journal, first, (nuint)links.Length).Check();
            }
        }

        /// <summary>Records that a client lacks entities of its set in this tick.</summary>
        public void Undelivered(ulong observer, ReadOnlySpan<ulong> entities, Holdup holdup)
        {
            using Lease journal = handle.Write();
            fixed (ulong* ids = entities.Portable())
            {
                ambit_journal_undelivered(journal, observer, ids, (nuint)entities.Length, holdup)
                    .Check();
            }
        }

        /// <summary>Records that a client is shown nothing new in this tick.</summary>
        public void Outage(ulong observer, Outage outage)
        {
            using Lease journal = handle.Write();
            ambit_journal_outage(journal, observer, outage).Check();
        }

        /// <summary>
        /// For a space that shares another's walls: what the inspector calls it, and how much of it
        /// to show. The walls themselves are recorded as they change.
        /// </summary>
        public void DescribeSpace(uint space, string map, Box2 bounds)
        {
            using Lease journal = handle.Write();
            using Scratch scratch = Scratch.Open();
            ambit_journal_describe_space(journal, space, scratch.Text(map), &bounds).Check();
        }

        /// <summary>For the inspector's charts: how long a phase of this tick took.</summary>
        public void Phase(string name, float milliseconds)
        {
            using Lease journal = handle.Write();
            using Scratch scratch = Scratch.Open();
            ambit_journal_phase(journal, scratch.Text(name), milliseconds).Check();
        }

        /// <summary>For the inspector's charts: bytes that were sent in this tick.</summary>
        public void Sent(ulong bytes)
        {
            using Lease journal = handle.Write();
            ambit_journal_sent(journal, bytes).Check();
        }

        /// <summary>
        /// Call it once after every step, before the index or its walls are edited again, with a
        /// greater tick each time. Otherwise it throws, and the files may show a gap. The tick's
        /// time is now, unless you give another. It never waits for the disk.
        /// </summary>
        public void EndTick(ulong tick, Interest interest, DateTimeOffset? time = null)
        {
            using Lease journal = handle.Write();
            using Lease index = Calls.NotNull(interest, nameof(interest)).Read();
            using Gate.Pass sight = interest.ReadWalls();
            double unixTime = (time - DateTimeOffset.UnixEpoch)?.TotalSeconds ?? 0;
            ambit_journal_end_tick(journal, tick, unixTime, index).Check();
        }

        /// <summary>
        /// Waits until every tick so far is in the files. A loop that runs faster than real time
        /// calls this now and then, to avoid gaps.
        /// </summary>
        public void Flush()
        {
            using Lease journal = handle.Write();
            ambit_journal_flush(journal).Check();
        }

        /// <summary>Finishes the files. After that, only <see cref="Status"/> works.</summary>
        public void Close()
        {
            using Lease journal = handle.Write();
            ambit_journal_close(journal).Check();
        }
    }
}
