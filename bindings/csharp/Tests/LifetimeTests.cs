using System;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using static Ambit.Tests.InterestTests;

namespace Ambit.Tests
{
    internal static class LifetimeTests
    {
        public static void UseAfterDisposalThrows()
        {
            using var folder = new TempFolder();
            AfterDisposal(new Interest(), interest => interest.Step());
            AfterDisposal(new Quadtree(), tree => tree.Find(1));
            AfterDisposal(new Walls(), walls => walls.Find(1));
            AfterDisposal(new Walls(), walls => Line(1, new InterestOptions { Walls = walls }));
            AfterDisposal(new History(), history => history.Advance());
            AfterDisposal(new History3(), history => history.PoseAt(1, 0));
            AfterDisposal(JournalIn(folder), journal => journal.Flush());
            using Journal open = JournalIn(folder);
            AfterDisposal(new Interest(), interest => open.EndTick(0, interest));
            AfterDisposal(new History(), history => open.Shot(default, new Circle(), history));
        }

        public static void ChangesOutlastTheirIndex()
        {
            Interest interest = Line(20_000);
            Span<Change> changes = interest.Step();
            interest.Dispose();
            Expect.True(changes.ToArray().All(change => change.Entered && change.Distance <= 2));
        }

        public static void AnIndexOutlastsItsWalls()
        {
            var walls = new Walls();
            walls.Add(1, Wall.FromBox(new Box2(new Vec2(4, -20), new Vec2(5, 20))));
            using var interest = new Interest(new InterestOptions { Walls = walls });
            walls.Dispose();
            interest.AddEntity(1, new Vec2(10, 0));
            interest.AddObserver(1, new ObserverRules { Views = new View[1], SightMargin = 1 });
            interest.Step();
            Expect.Equal(Reason.Occluded, interest.Explain(1, 1).Reason);
        }

        public static void WhatIsForgottenIsCollectedAndFinalised()
        {
            using var folder = new TempFolder();
            Forget(() =>
            {
                Interest? interest = null;
                interest = Line(2, new InterestOptions { Filter = (_, _) => interest != null });
                interest.Step();
                return interest;
            });
            Forget(() =>
            {
                using var interest = new Interest();
                Journal journal = JournalIn(folder);
                interest.Step();
                journal.EndTick(0, interest);
                return journal;
            });
            Expect.Has("\"stop\"", JournalTests.LogOf(folder));
        }

        public static void AForgottenClientSaysGoodbye()
        {
            using var server = new Server("ambit-server", "world.size=20", "net.timeout_s=60");
            using Client witness = server.Join();
            Forget(() =>
            {
                Client client = server.Join(new ClientOptions
                {
                    Movement = (Client self, in Move _, ref MotionState _) => self.Kinds.Count > 0,
                    OnInput = self => self.SetInput(default(Arena.Controls)),
                });
                witness.UpdateUntil(() => witness.KindOf(client.Entity) != null);
                return client;
            });
            witness.Await(news => news.Type == ClientEventType.Destroy);
        }

        public static void QueriesShareAnIndexButAnEditIsRefusedMeanwhile()
        {
            using var inside = new Barrier(3);
            using Interest interest = Line(2, new InterestOptions
            {
                Filter = (_, _) =>
                {
                    inside.SignalAndWait();
                    inside.SignalAndWait();
                    return true;
                },
            });
            Task<Explanation>[] readers = Enumerable.Range(0, 2).Select(_ => Task.Factory.StartNew(
                () => interest.Explain(0, 1), TaskCreationOptions.LongRunning)).ToArray();
            inside.SignalAndWait();
            Expect.Throws<InvalidOperationException>(() => interest.RemoveEntity(1));
            inside.SignalAndWait();
            Expect.True(readers.All(reader => reader.Result.Visible));
            interest.RemoveEntity(1);
        }

        /// <summary>
        /// Makes objects until one is collected. Mono takes any word on a stack for a reference, so
        /// each is made on a thread that then ends, and even so one may be kept by chance.
        /// </summary>
        private static void Forget(Func<object> make) => Playing.Until(() =>
        {
            WeakReference made = Task.Factory
                .StartNew(() => new WeakReference(make()), TaskCreationOptions.LongRunning).Result;
            for (int tries = 0; tries < 20 && made.IsAlive; ++tries)
            {
                Thread.Sleep(Playing.Frame);
                Collect();
            }
            return !made.IsAlive;
        });

        private static void Collect()
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }

        private static Journal JournalIn(TempFolder folder) =>
            new Journal(new JournalOptions { Directory = folder.Root });

        private static void AfterDisposal<T>(T owner, Action<T> use) where T : IDisposable
        {
            owner.Dispose();
            owner.Dispose();
            var thrown = Expect.Throws<ObjectDisposedException>(() => use(owner));
            Expect.Equal(typeof(T).Name, thrown.ObjectName);
        }
    }
}
