using System;
using System.Linq;
using System.Numerics;
using Ambit.Arena;

namespace Ambit.Tests
{
    /// <summary>
    /// Each test runs its frames once to warm up, and then requires them to allocate nothing. A
    /// frame counts what it finds, to show that it did the work.
    /// </summary>
    internal static class AllocationTests
    {
        private const int Count = 200;
        private static readonly ulong[] Ids =
            Enumerable.Range(0, Count).Select(id => (ulong)id).ToArray();

        public static void TheMeterSeesOneSmallObject() =>
            Expect.True(Expect.BytesAllocatedBy(() => GC.KeepAlive(new object())) > 0);

        public static void InterestAndItsJournal()
        {
            using var folder = new TempFolder();
            using var journal = new Journal(new JournalOptions { Directory = folder.Root });
            using Interest interest = InterestTests.Line(Count, new InterestOptions
            {
                Filter = (observer, entity) => (observer + entity) % 7 != 0,
                RunTasks = (_, task) => task(0),
                TaskCount = 2,
            });
            var (yUp, positions) = (new Vector3[Count], new Vec3[Count]);
            var set = new ResultBuffer<ulong>();
            var rules = new ObserverRules { Views = new View[2], Groups = new uint[] { 1 } };
            Hitbox2[] body = { Hitbox2.Circle("body", 1) };
            ulong tick = 0;
            AllocatesNothing(() =>
            {
                for (int index = 0; index < Count; ++index)
                {
                    yUp[index].Z = index * (1 + (int)(tick % 2));
                }
                YUp.ToAmbit(yUp, positions);
                interest.MoveEntities(Ids, positions);
                interest.SetEntityRules(1, new EntityRules { Owner = 2, Range = new Radii(3, 4) });
                interest.SetObserverRules(0, rules);
                int found = 0;
                foreach (Change change in interest.Step())
                {
                    found += change.Reason.LogName().Length;
                }
                found *= interest.SetOf(5, set).Length * interest.ObserversOf(5, set).Length;
                found *= interest.Explain(5, 6).Visible && interest.Sees(5, 6) ? 1 : 0;

                journal.Describe(1, "player", body);
                journal.Value(1, "health", 100);
                journal.Value(1, "title", "Großherzog");
                journal.Event("trade", "a sword", entity: 1);
                journal.Phase("step", 0.1f);
                journal.Shot(new ShotRecord { Id = tick, Weapon = "rifle" }, new Circle());
                journal.EndTick(tick++, interest);
                return found * journal.Status.Folder.Length;
            });
        }

        public static void CastsAndQueries()
        {
            using var history = new History();
            using var history3 = new History3();
            using var tree = new Quadtree();
            using var walls = new Walls();
            history.Add(1, history.AddShape(new[] { Hitbox2.Circle("body", 1) }), default);
            history3.Add(
                1, history3.AddShape(new[] { Hitbox3.Sphere("body", 1) }), new Pose3(default));
            tree.Insert(new QuadtreeItem(1, default));
            walls.Add(1, Wall.FromBox(Box2.Around(default, 1)));
            var ray = new Ray2(new Vec2(-5, 0), new Vec2(1, 0), 10);
            var ray3 = new Ray3(new Vec3(-5, 0, 0), new Vec3(1, 0, 0), 10);
            var (hits, ids) = (new Hit[4], new ResultBuffer<ulong>());
            Pose3[] limbs = { new Pose3(default) };
            AllocatesNothing(() =>
            {
                history.Advance();
                history.Move(1, default);
                history3.Animate(Ids.AsSpan(1, 1), limbs);
                tree.Move(1, default);
                var now = new HitQuery { Moment = history.Now, Ignore = 2 };
                return history.Cast(ray, now)!.Value.HitboxName.Length *
                    history.Blast(new Circle(default, 2), now, hits) *
                    history3.Cast(ray3, default, hits) *
                    tree.Query(new Circle(default, 1), ids).Length *
                    tree.Cast(ray, stackalloc FoundItem[2]) *
                    (int)walls.Cast(ray)!.Value.Distance *
                    (int)-walls.Slide(new Circle(ray.Origin, 1), ray.Direction).X;
            });
        }

        public static void AClientsFrame()
        {
            using var server = new Server("ambit-server", "world.size=30", "world.npcs=20");
            int inputs = 0, verdicts = 0;
            using Client client = server.Join(new ClientOptions
            {
                Name = "meter",
                Movement = (Client self, in Move move, ref MotionState motion) =>
                {
                    Vec2 step = (move.InputAs<Controls>()?.Move ?? default) * move.TickSeconds;
                    Vec2 end = self.Slide(new Circle(motion.Position.XY, 1), step);
                    motion.Position = new Vec3(end, 0);
                    return motion.GetState<int>() == null && !self.Walls.Blocks(step, step);
                },
                OnInput = self =>
                {
                    var controls = new Controls { Move = Vec2.FromAngle(++inputs) };
                    controls.Aim = self.AimAt(default, controls).Heading;
                    controls.Fire = inputs % 8 == 0 ? Weapon.Rifle : Weapon.None;
                    self.SetInput(controls);
                },
            });
            var held = new ResultBuffer<ulong>();
            AllocatesNothing(frames: 3, frame: () =>
            {
                int found = 0;
                for (int before = verdicts; verdicts == before && inputs < 900;)
                {
                    foreach (ClientEvent news in client.Update(Playing.Frame))
                    {
                        verdicts += Verdict.From(news) != null ? 1 : 0;
                    }
                    foreach (Drawn drawn in client.Draw())
                    {
                        found += (int)(client.ValueOf(drawn.Entity, "health")?.Number ?? 0);
                    }
                    found *= Math.Sign(client.ValueOf(client.Entity, "name")!.Value.Bytes.Length *
                        client.Entities(held).Length * client.Constant("rifle.range") *
                        client.KindOf(client.Entity)!.Name.Length * (client.Map.Length + 1));
                    Expect.True(client.Phase == ClientPhase.Playing);
                }
                return found;
            });
        }

        private static void AllocatesNothing(Func<int> frame, int frames = 50)
        {
            void RunFrames()
            {
                for (int count = 0; count < frames; ++count)
                {
                    Expect.True(frame() > 0, "a frame found nothing");
                }
            }
            RunFrames();
            Expect.Equal(0, Expect.BytesAllocatedBy(RunFrames));
        }
    }
}
