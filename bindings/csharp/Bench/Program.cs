// One round of bench.sh. It does what tests/bench/csharp_peer.cpp does, over the positions that the
// peer has written, and prints "VARIANT MEDIAN_MS HASH" for each way of giving them.

using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using Ambit;

const int Count = 10_000, WarmTicks = 100;

if (args.Length != 1)
{
    Console.Error.WriteLine("usage: Bench POSITIONS_FILE");
    return 2;
}
byte[] file = File.ReadAllBytes(args[0]);
int ticks = MemoryMarshal.Cast<byte, Vec2>(file.AsSpan()).Length / Count;
ulong[] ids = Enumerable.Range(0, Count).Select(id => (ulong)id).ToArray();
var plane = new Vec2[Count];
var raised = new Vec3[Count];
var yUp = new Vector3[Count];

Measure("flat", tick => PositionsAt(tick).CopyTo(plane), interest =>
    interest.MoveEntities(ids, plane));
Measure("flat,y-up", LoadYUp, interest =>
{
    YUp.ToPlane(yUp, plane);
    interest.MoveEntities(ids, plane);
});
Measure("height,y-up", LoadYUp, interest =>
{
    YUp.ToAmbit(yUp, raised);
    interest.MoveEntities(ids, raised);
});
return 0;

Span<Vec2> PositionsAt(int tick) =>
    MemoryMarshal.Cast<byte, Vec2>(file.AsSpan()).Slice(tick * Count, Count);

void LoadYUp(int tick)
{
    Span<Vec2> positions = PositionsAt(tick);
    for (int index = 0; index < Count; ++index)
    {
        yUp[index] = YUp.FromPlane(positions[index], height: 1);
    }
}

// Loading stands for the game's own simulation, and is not timed.
void Measure(string variant, Action<int> load, Action<Interest> move)
{
    using var interest = new Interest();
    foreach (ulong id in ids)
    {
        interest.AddEntity(id, PositionsAt(0)[(int)id]);
        interest.AddObserver(id, id, new Radii(50, 55));
    }
    double[] times = new double[ticks];
    ulong hash = 0;
    for (int tick = 0; tick < ticks; ++tick)
    {
        load(tick);
        long start = Stopwatch.GetTimestamp();
        move(interest);
        hash += HashOf(interest.Step(), (ulong)tick);
        times[tick] = (Stopwatch.GetTimestamp() - start) * 1000.0 / Stopwatch.Frequency;
    }
    double[] sorted = times.Skip(WarmTicks).OrderBy(time => time).ToArray();
    Console.WriteLine(
        FormattableString.Invariant($"{variant} {sorted[sorted.Length / 2]:F4} {hash:x16}"));
}

// The sum of tests/bench/bench.hpp's hash_of.
static ulong HashOf(Span<Change> changes, ulong tick)
{
    ulong sum = 0;
    foreach (ref readonly Change change in changes)
    {
        ulong pair = change.Observer << 32 | change.Entity;
        ulong when = 2 * tick + (change.Entered ? 1UL : 0UL);
        ulong mixed = (pair * 0x9E3779B97F4A7C15 + when + 1) * 0xBF58476D1CE4E5B9;
        sum += (mixed ^ (mixed >> 29)) * 0x94D049BB133111EB;
    }
    return sum;
}
