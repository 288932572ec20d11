using System;
using Ambit;

namespace ServerLoop
{
    /// <summary>What a server keeps of its players. Each is an entity and an observer.</summary>
    internal sealed class World : IDisposable
    {
        private const float RifleRange = 40;
        private static readonly Hitbox2[] Body = { Hitbox2.Circle("body", 0.5f) };

        private readonly Walls walls = new Walls();
        private readonly History history = new History(ticks: 32);
        private readonly Interest interest;
        private readonly Journal journal;
        private readonly uint bodyShape;
        private ulong shots;

        public World(string logFolder)
        {
            walls.Add(1, Wall.FromBox(new Box2(new Vec2(10, 10), new Vec2(11, 14))));
            interest = new Interest(new InterestOptions { Walls = walls });
            journal = new Journal(new JournalOptions { Directory = logFolder, TickRate = 30 });
            bodyShape = history.AddShape(Body);
        }

        public void Join(ulong player, string account, Vec2 position)
        {
            interest.AddEntity(player, position);
            interest.AddObserver(observer: player, entity: player, new Radii(50, 55));
            history.Add(player, bodyShape, new Pose2(position));
            journal.Join(player, account);
            journal.Describe(player, "player", Body);
        }

        public void Move(ulong[] players, Vec2[] positions)
        {
            interest.MoveEntities(players, positions);
            for (int index = 0; index < players.Length; ++index)
            {
                history.Move(players[index], new Pose2(positions[index]));
            }
        }

        public bool Sees(ulong observer, ulong entity) => interest.Sees(observer, entity);

        /// <summary>Judges a shot at the moment that the shooter says it was showing.</summary>
        public void Shoot(ulong shooter, Vec2 direction, double claimed)
        {
            // A real server also limits the rewind to the delay that it has measured.
            double moment = Math.Clamp(claimed, history.Oldest, history.Now);
            var ray = new Ray2(interest.PositionOf(shooter)!.Value.XY, direction, RifleRange);
            WallHit? wall = walls.Cast(ray);
            ray.Length = wall?.Distance ?? ray.Length;
            Hit? hit = history.Cast(ray, new HitQuery { Moment = moment, Ignore = shooter });

            var shot = new ShotRecord
            {
                Id = ++shots,
                Shooter = shooter,
                Observer = shooter,
                Claimed = claimed,
                Used = moment,
                Weapon = "rifle",
                Verdict = hit != null ? "hit" : "miss",
                Reason = hit == null && wall != null ? "wall" : null,
                Target = hit?.Entity,
                Hitbox = hit?.HitboxName,
            };
            journal.Shot(shot, ray, history);
            Console.WriteLine($"tick {history.Now}: shot {shot.Id} is a {shot.Verdict}");
        }

        public void EndTick()
        {
            foreach (Change change in interest.Step())
            {
                // This is where a server tells the observer's client to spawn or despawn.
                string verb = change.Entered ? "gains" : "loses";
                Console.WriteLine($"tick {history.Now}: {change.Observer} {verb} {change.Entity}");
            }
            journal.EndTick(history.Now, interest);
            history.Advance();
        }

        public JournalStatus Close()
        {
            journal.Close();
            return journal.Status;
        }

        public void Dispose()
        {
            journal.Dispose();
            interest.Dispose();
            history.Dispose();
            walls.Dispose();
        }
    }
}
