using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using static Ambit.Tests.InterestTests;

namespace Ambit.Tests
{
    internal static class CallbackTests
    {
        public static void TheFilterDecidesEvenAfterACollection()
        {
            ulong banned = 1;
            using Interest interest = Line(
                3, new InterestOptions { Filter = (_, entity) => entity != banned });
            GC.Collect();
            GC.WaitForPendingFinalizers();
            interest.Step();
            Expect.Ids(interest.SetOf(0, new ResultBuffer<ulong>()), 2);
            Expect.Equal(Reason.Filtered, interest.Explain(0, 1).Reason);
        }

        public static void AFiltersExceptionIsRethrownAndNoChangeIsLost()
        {
            bool isBroken = true;
            using Interest interest = Line(3, new InterestOptions
            {
                Filter = (_, id) => isBroken && id == 1 ? throw new PlantedException() : true,
            });
            Expect.Throws<PlantedException>(() => interest.Step());
            Expect.Equal(4, interest.Changes.Length);
            Expect.Throws<PlantedException>(() => interest.Explain(0, 1));
            isBroken = false;
            Expect.True(interest.Explain(0, 1).Visible);
            Expect.Equal(2, interest.Step().Length);
        }

        public static void AFilterCannotEditTheIndexOrItsWalls()
        {
            using var walls = new Walls();
            Action meddle = () => walls.Remove(1);
            using Interest interest = Line(2, new InterestOptions
            {
                Walls = walls,
                Filter = (_, _) =>
                {
                    meddle();
                    return true;
                },
            });
            Expect.Throws<InvalidOperationException>(() => interest.Step());
            meddle = () => interest.RemoveEntity(1);
            Expect.Throws<InvalidOperationException>(() => interest.Step());
            Expect.Throws<InvalidOperationException>(() => interest.Explain(0, 1));
        }

        public static void DisposalFromAFilterWaitsForTheStep()
        {
            Interest? interest = null;
            interest = Line(100, new InterestOptions
            {
                Filter = (_, _) =>
                {
                    interest!.Dispose();
                    return true;
                },
            });
            Expect.Equal(4 * 100 - 6, interest.Step().Length);
            Expect.Throws<ObjectDisposedException>(() => interest.Step());
        }

        public static void TasksOnThreadsGiveTheSameChanges()
        {
            int runs = 0;
            SameChangesWith((count, task) =>
            {
                Expect.Equal(4, count);
                ++runs;
                Parallel.For(0, count, task);
            });
            Expect.True(runs > 0);
        }

        public static void AJobSystemThatReturnsEarlyDoesNoHarm()
        {
            var stragglers = new List<Task>();
            Action<int>? kept = null;
            SameChangesWith((count, task) =>
            {
                kept = task;
                stragglers.Add(Task.Run(() => Parallel.For(0, count, task)));
                Thread.Yield();
            });
            Task.WaitAll(stragglers.ToArray());
            kept!(0);
        }

        public static void AJobSystemsExceptionIsRethrownAfterAWholeStep()
        {
            using Interest interest = Line(3000, new InterestOptions
            {
                RunTasks = (_, _) => throw new PlantedException(),
                TaskCount = 4,
            });
            Expect.Throws<PlantedException>(() => interest.Step());
            Expect.Equal(4 * 3000 - 6, interest.Changes.Length);
        }

        public static void AnExceptionOnAWorkerReachesTheStep()
        {
            using Interest interest = Line(3000, new InterestOptions
            {
                Filter = (_, entity) => entity == 1500 ? throw new PlantedException() : true,
                RunTasks = (count, task) => Task.Run(() => Parallel.For(0, count, task)).Wait(),
                TaskCount = 4,
            });
            Expect.Throws<PlantedException>(() => interest.Step());
        }

        private static void SameChangesWith(TaskRunner runner)
        {
            var options = new InterestOptions { Filter = (seer, seen) => (seer + seen) % 7 != 0 };
            using Interest alone = Line(3000, options);
            (options.RunTasks, options.TaskCount) = (runner, 4);
            using Interest shared = Line(3000, options);
            Span<Change> wanted = alone.Step(), actual = shared.Step();
            Expect.Equal(wanted.Length, actual.Length);
            for (int index = 0; index < wanted.Length; ++index)
            {
                Expect.Equal(
                    (wanted[index].Observer, wanted[index].Entity),
                    (actual[index].Observer, actual[index].Entity));
            }
        }
    }
}
