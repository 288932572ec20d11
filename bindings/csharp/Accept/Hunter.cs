using System;
using System.Diagnostics;
using System.Linq;
using Ambit;
using Ambit.Arena;

namespace Accept
{
    /// <summary>Plays the stock game until it has shot someone, and prints what it holds.</summary>
    internal sealed class Hunter
    {
        private readonly ResultBuffer<ulong> held = new ResultBuffer<ulong>();
        private ulong nextShot, nextSet;
        private ulong? lastTick;
        private int hits;

        public bool Play(string url)
        {
            using var client = new Client(new ClientOptions { Server = url, OnInput = Hunt });
            var clock = Stopwatch.StartNew();
            while (client.Phase != ClientPhase.Ended && clock.Elapsed.TotalSeconds < 60)
            {
                foreach (ClientEvent news in client.Update(TimeSpan.FromSeconds(0.1)))
                {
                    if (Verdict.From(news) is { Outcome: Outcome.Hit } verdict)
                    {
                        Console.WriteLine($"hit {verdict.Target}");
                        ++hits;
                    }
                }
                if (client.Phase == ClientPhase.Playing)
                {
                    Report(client);
                }
            }
            if (client.EndReason != "left")
            {
                Console.Error.WriteLine($"after {hits} hits: {client.EndReason} {client.EndText}");
            }
            return client.EndReason == "left";
        }

        private void Report(Client client)
        {
            ulong tick = client.NewestTick, second = client.Server.TickRate;
            if (lastTick == null)
            {
                Console.WriteLine($"observer {client.Server.Observer}");
                (nextSet, lastTick) = (tick + second, tick + 4 * second);
            }
            if (tick >= nextSet)
            {
                var others = client.Entities(held).ToArray().Where(id => id != client.Entity);
                Console.WriteLine($"set {tick} {string.Join(" ", others)}");
                nextSet = tick + second / 5;
            }
            if (hits > 0 && tick >= lastTick)
            {
                client.Disconnect();
            }
        }

        private void Hunt(Client client)
        {
            var controls = default(Controls);
            Vec3 here = client.Predicted.Position;
            if (NearestPlayer(client, here) is Vec3 prey)
            {
                controls.Move = (prey - here).XY;
                if (client.InputNumber >= nextShot)
                {
                    controls.Aim = client.AimAt(prey, controls).Heading;
                    controls.Fire = Weapon.Rifle;
                    double reload = client.Constant("rifle.interval_s") * client.Server.TickRate;
                    nextShot = client.InputNumber + (ulong)reload + 1;
                }
            }
            client.SetInput(controls);
        }

        private static Vec3? NearestPlayer(Client client, Vec3 here)
        {
            Vec3? nearest = null;
            float least = float.PositiveInfinity;
            foreach (Drawn drawn in client.Draw())
            {
                float distance = (drawn.Position - here).Length;
                if (distance < least && drawn.Entity != client.Entity &&
                    client.Kinds[drawn.Kind].Name == "player" &&
                    client.ValueOf(drawn.Entity, "health")?.Number > 0)
                {
                    (nearest, least) = (drawn.Position, distance);
                }
            }
            return nearest;
        }
    }
}
