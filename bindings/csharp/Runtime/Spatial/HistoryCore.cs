using System;
using System.Collections.Concurrent;
using Ambit.Interop;

namespace Ambit
{
    /// <summary>What <see cref="History"/> and <see cref="History3"/> have in common.</summary>
    internal sealed unsafe class HistoryCore : IDisposable
    {
        /// <summary>By the native name's address, which lasts as long as the history.</summary>
        private readonly ConcurrentDictionary<long, string> hitboxNames =
            new ConcurrentDictionary<long, string>();

        public HistoryCore(string owner, Action<IntPtr> destroy) =>
            Handle = new Handle(owner, destroy);

        public delegate Status Finder<TShape>(
            IntPtr history, TShape* shape, HitQueryDef* query, NativeHit* hits, nuint most,
            nuint* count) where TShape : unmanaged;

        public Handle Handle { get; }

        public static HistoryDef MakeDef(uint? ticks, ulong firstTick)
        {
            HistoryDef def;
            Native.ambit_default_history_def(&def, (nuint)sizeof(HistoryDef)).Check();
            def.Ticks = ticks ?? def.Ticks;
            def.FirstTick = firstTick;
            return def;
        }

        public static BodyDef MakeBody(uint shape, uint space, uint? layers)
        {
            BodyDef def;
            Native.ambit_default_body_def(&def, (nuint)sizeof(BodyDef)).Check();
            def.Shape = shape;
            def.Space = space;
            def.Layers = layers ?? def.Layers;
            return def;
        }

        public void Dispose() => Handle.Dispose();

        public int Find<TShape>(
            Finder<TShape> find, TShape shape, in HitQuery query, Span<Hit> hits)
            where TShape : unmanaged
        {
            using Lease history = Handle.Read();
            using Scratch scratch = Scratch.Open();
            HitQueryDef def = query.ToDef();
            NativeHit* found = scratch.Take<NativeHit>(hits.Length);
            nuint count;
            find(history, &shape, &def, found, (nuint)hits.Length, &count).Check();
            for (int index = 0; index < (int)count; ++index)
            {
                hits[index] = new Hit(found[index], NameAt(found[index].HitboxName));
            }
            return (int)count;
        }

        public Hit? FindFirst<TShape>(Finder<TShape> find, TShape shape, in HitQuery query)
            where TShape : unmanaged
        {
            using Lease history = Handle.Read();
            HitQueryDef def = query.ToDef();
            NativeHit found;
            nuint count;
            find(history, &shape, &def, &found, 1, &count).Check();
            return count > 0 ? new Hit(found, NameAt(found.HitboxName)) : (Hit?)null;
        }

        private string NameAt(byte* name) =>
            hitboxNames.GetOrAdd((long)name, address => Utf8.Decode((byte*)address));
    }
}
