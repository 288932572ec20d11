using System;
using System.IO;
using System.Linq;
using static Ambit.Tests.InterestTests;

namespace Ambit.Tests
{
    internal static class JournalTests
    {
        internal static string LogOf(TempFolder folder) => string.Concat(Directory
            .GetFiles(folder.Root, "interest-*.jsonl", SearchOption.AllDirectories)
            .Select(File.ReadAllText));

        public static void TheLogHoldsWhatWasReported()
        {
            using var folder = new TempFolder();
            using Interest interest = Line(3);
            using var journal = new Journal(new JournalOptions
            {
                Directory = Path.Combine(folder.Root, "журнал"),
                TickRate = 20,
                Radii = new Radii(3, 4),
                LogObservers = new ulong[] { 1 },
                LogEvents = new[] { "enter", "join", "quit", "clock" },
                Recording = false,
            });
            string longName = new string('é', 400);
            journal.Join(1, "account-17", "Zoë 🎯");
            journal.Command(longName, "no such command");
            interest.Step();
            journal.EndTick(0, interest, DateTimeOffset.FromUnixTimeSeconds(1_800_000_000));
            journal.Quit(1, "bored");
            interest.RemoveObserver(1);
            interest.Step();
            journal.EndTick(1, interest);
            journal.Flush();
            journal.Close();

            string log = LogOf(folder);
            foreach (string part in new[]
            {
                "\"tick_rate\":20", "\"leave_radius\":4", "account-17", "Zoë 🎯", longName,
                "no such command", "bored", "2027-01-15T08:00:00", "\"observer\":1,\"entity\":2",
            })
            {
                Expect.Has(part, log);
            }
            Expect.True(!log.Contains("\"leave\"") && !log.Contains("\"observer\":2"), log);
            JournalStatus status = journal.Status;
            Expect.Has("журнал", status.Folder);
            Expect.Equal((true, 0UL), (status.LogBytes > 0, status.RecordingBytes));
            Expect.Equal((0UL, 0UL, ""), (status.Gaps, status.WriteErrors, status.LastError));
            Expect.Refused(Status.BadState, "closed", () => journal.Sent(1));
        }

        public static void EachShapeOfShotCanBeInspected()
        {
            using var folder = new TempFolder();
            using Interest interest = Line(3);
            using var journal = new Journal(new JournalOptions { Directory = folder.Root });
            using var flat = new History();
            using var raised = new History3();
            Vec3 east = new Vec3(1, 0, 0);
            flat.Add(2, flat.AddShape(new[] { Hitbox2.Circle("disc", 1) }), new Pose2(east.XY));
            raised.Add(2, raised.AddShape(new[] { Hitbox3.Sphere("ball", 1) }), new Pose3(east));
            ShotRecord Shot(ulong id) =>
                new ShotRecord { Id = id, Weapon = $"gun{id}", Verdict = "miss" };
            ulong[] near = { 2 };
            journal.Shot(Shot(0), new Ray2(default, east.XY, 10), flat, near);
            journal.Shot(Shot(1), new Cone2(default, east.XY, 1, 11), flat, near);
            journal.Shot(Shot(2), new Circle(default, 12), flat, near);
            journal.Shot(Shot(3), new Ray3(default, east, 13), raised, near);
            journal.Shot(Shot(4), new Cone3(default, east, 1, 14), raised, near);
            journal.Shot(Shot(5), new Sphere(default, 15), raised, near);
            interest.Step();
            journal.EndTick(0, interest);
            journal.Close();

            for (int id = 0; id < 6; ++id)
            {
                string shot = Native.Inspect("shot", folder.Root, "--id", $"{id}", "--json");
                Expect.Has($"gun{id}", shot);
                Expect.Has($"\":{10 + id}", shot);
                Expect.Has(id < 3 ? "disc" : "ball", shot);
            }
        }

        public static void TheRecordingHoldsWhatWasReported()
        {
            using var folder = new TempFolder();
            using var walls = new Walls();
            using var interest = new Interest(new InterestOptions { Walls = walls });
            using var journal = new Journal(new JournalOptions { Directory = folder.Root });
            ulong tick = 0;
            void EndTick()
            {
                interest.Step();
                journal.EndTick(tick++, interest);
            }
            interest.AddEntity(1, new Vec2(10, 0));
            interest.AddEntity(2, new Vec2(-10, 0));
            interest.AddObserver(1, new ObserverRules { Views = new View[1], SightMargin = 1 });
            journal.Join(1, "account-17");
            journal.Describe(1, "troll", new[] { Hitbox3.Sphere("head", 1) });
            journal.Describe(2, "gnome");
            journal.Headings(new ulong[] { 1 }, new[] { 1f });
            journal.Value(1, "asleep", true);
            journal.Links(new[] { new LinkReport { Observer = 1, RttMs = 80 } });
            journal.Undelivered(1, new ulong[] { 2 }, Holdup.Budget);
            EndTick();

            Wall wall = Wall.FromBox(new Box2(new Vec2(4, -20), new Vec2(5, 20)));
            wall.Space = 9;
            walls.Add(5, wall);
            walls.Share(0, 9);
            journal.DescribeSpace(0, "cave", Box2.Around(default, 50));
            for (int count = 0; count < 20; ++count)
            {
                EndTick();
            }
            walls.Unshare(0);
            walls.Remove(5);
            journal.Outage(1, Outage.Loading);
            EndTick();
            journal.Close();

            // It recomputes the sets from the recorded walls.
            Native.Inspect("verify", folder.Root);
            Expect.Has("occluded", Native.Inspect(
                "why", folder.Root, "--observer", "1", "--entity", "1", "--tick", "20", "--json"));
            string unseen = Native.Inspect("unseen", folder.Root, "--observer", "1", "--json");
            foreach (string part in new[] { "troll", "gnome", "budget", "loading" })
            {
                Expect.Has(part, unseen);
            }
        }

        public static void BadTextIsRefused()
        {
            using var folder = new TempFolder();
            using var journal = new Journal(new JournalOptions { Directory = folder.Root });
            Expect.Throws<ArgumentException>(() => journal.Join(1, "cut\0short"));
            Expect.Refused(Status.BadArgument, "client_id", () => journal.Join(1, null!));
            Expect.Refused(
                Status.BadArgument, "name", () => journal.Describe(1, "gnome", new Hitbox2[1]));
        }
    }
}
