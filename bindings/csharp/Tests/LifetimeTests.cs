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
            WeakReference? index = null;
            // Mono scans stacks conservatively, so the references are made on one that then ends.
            var maker = new Thread(() =>
            {
                Interest? interest = null;
                interest = Line(2, new InterestOptions { Filter = (_, _) => interest != null });
                interest.Step();
                JournalIn(folder).EndTick(0, interest);
                index = new WeakReference(interest);
            });
            maker.Start();
            maker.Join();
            Playing.Until(() =>
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
                return !index!.IsAlive && JournalTests.LogOf(folder).Contains("\"stop\"");
            });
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
