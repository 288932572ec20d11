// Interest and rewound hits in a server loop of your own. A runner passes a guard, who shoots at
// what a client would be showing 200 ms late. The run is written to the given folder, or to logs.

using System;
using Ambit;
using ServerLoop;

const ulong Guard = 1, Runner = 2;
const double DelayTicks = 6.5;
static Vec2 RunnerAt(double moment) => new Vec2(20, -60 + 0.5f * (float)moment);

using var world = new World(args.Length > 0 ? args[0] : "logs");
world.Join(Guard, "guard", new Vec2(0, 0));
world.Join(Runner, "runner", RunnerAt(0));

ulong[] players = { Guard, Runner };
var positions = new Vec2[players.Length];
for (int tick = 0; tick < 260; ++tick)
{
    positions[1] = RunnerAt(tick);
    world.Move(players, positions);
    if (tick % 60 == 0 && world.Sees(Guard, Runner))
    {
        double shown = tick - DelayTicks;
        world.Shoot(Guard, RunnerAt(shown) - positions[0], shown);
    }
    world.EndTick();
}

JournalStatus status = world.Close();
Console.WriteLine($"try: ambit-inspect why {status.Folder} --observer 1 --entity 2 --tick 150");
return status.WriteErrors == 0 && status.Gaps == 0 ? 0 : 1;
