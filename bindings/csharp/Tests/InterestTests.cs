using System;
using System.Collections.Generic;
using System.Linq;

namespace Ambit.Tests
{
    internal static class InterestTests
    {
        private const ulong Watcher = 7, Player = 1, Other = 2;

        /// <summary>Entities 1 m apart on a line, each of which sees 2.5 m.</summary>
        internal static Interest Line(int count, InterestOptions options = default)
        {
            var interest = new Interest(options);
            for (ulong id = 0; id < (ulong)count; ++id)
            {
                var view = new View { Follows = id, Radii = new Radii(2.5f, 2.5f) };
                interest.AddEntity(id, new Vec2(id, 0));
                interest.AddObserver(
                    id, new ObserverRules { Self = id, Views = new[] { view }, Filtered = true });
            }
            return interest;
        }

        public static void AnEntityEntersAndLeavesAtItsRadii()
        {
            using var interest = new Interest();
            interest.AddEntity(Player, new Vec2(0, 0));
            interest.AddEntity(Other, new Vec3(0, 10, 4));
            interest.AddObserver(Watcher, Player, new Radii(10, 12));
            Change enter = interest.Step().ToArray().Single();
            Expect.Equal(
                (Watcher, Other, 10f, true, "in_range"),
                (enter.Observer, enter.Entity, enter.Distance, enter.Entered,
                    enter.Reason.LogName()));

            interest.MoveEntity(Other, new Vec2(12, 0));
            Expect.Equal(0, interest.Step().Length);
            Expect.Equal(new Vec3(12, 0, 4), interest.PositionOf(Other));
            Expect.True(interest.Sees(Watcher, Other));
            Expect.Ids(interest.ObserversOf(Other, new ResultBuffer<ulong>()), Watcher);
            Expect.True(interest.SeesPlace(Watcher, new Vec3(9, 0, 0)));
            Expect.True(!interest.SeesPlace(Watcher, new Vec3(9, 0, 0), space: 1));

            interest.MoveEntity(Other, new Vec3(13, 0, 1));
            Expect.True(!interest.Step()[0].Entered);
            Explanation why = interest.Explain(Watcher, Other);
            Expect.Equal((13f, 10f, false), (why.Distance, why.Radius, why.Visible));
            interest.RemoveEntity(Other);
            Expect.Equal(null, interest.PositionOf(Other));
        }

        public static void EachEntityRuleReachesTheLibrary()
        {
            var watcher = new ObserverRules { Layers = 3, Groups = new uint[] { 4, 5 } };
            foreach ((Reason wanted, EntityRules rules) in new (Reason, EntityRules)[]
            {
                (Reason.InRange, default),
                (Reason.OtherSpace, new EntityRules { Space = 1 }),
                (Reason.OtherLayer, new EntityRules { Layers = 4 }),
                (Reason.OutOfRange, new EntityRules { Range = new Radii(3, 4) }),
                (Reason.WithParent, new EntityRules { Parent = Player }),
                (Reason.Hidden, new EntityRules { OnlyFor = Audience.Owner, Owner = 8 }),
                (Reason.InRange, new EntityRules { OnlyFor = Audience.Owner, Owner = Watcher }),
                (Reason.Always, new EntityRules { AlwaysFor = Audience.Group, Group = 5 }),
            })
            {
                Expect.Equal(wanted, ReasonFor(rules, watcher, default));
            }
        }

        public static void EachViewRuleReachesTheLibrary()
        {
            var cone = new View { Shape = ViewShape.Cone, Facing = new Vec2(0, 1) };
            View wide = cone;
            (wide.EnterAngle, wide.LeaveAngle) = (1.2f, 1.3f);
            var low = new View { Measure = ViewMeasure.Cylinder, HalfHeight = new Radii(2, 2) };
            View raised = low;
            raised.Position = new Vec3(0, 0, 2);
            foreach ((Reason wanted, View view) in new (Reason, View)[]
            {
                (Reason.OutOfRange, new View { Radii = new Radii(5, 6) }),
                (Reason.InRange, new View { Shape = ViewShape.Box }),
                (Reason.OutOfRange, new View { Shape = ViewShape.Box, Aspect = 0.01f }),
                (Reason.OutOfRange, cone),
                (Reason.InRange, wide),
                (Reason.OutOfRange, low),
                (Reason.InRange, raised),
            })
            {
                Expect.Equal(wanted, ReasonFor(default, default, view));
            }
        }

        public static void EachObserverRuleReachesTheLibrary()
        {
            foreach ((Reason wanted, ObserverRules rules) in new (Reason, ObserverRules)[]
            {
                (Reason.OtherSpace, new ObserverRules { Space = 1 }),
                (Reason.OtherLayer, new ObserverRules { Layers = 2 }),
                (Reason.CrowdedOut, new ObserverRules { MaxVisible = 0 }),
                (Reason.Occluded, new ObserverRules { SightMargin = 0.1f }),
                (Reason.InSight, new ObserverRules { SightMargin = 0.1f, SightStature = 50 }),
            })
            {
                Expect.Equal(wanted, ReasonFor(default, rules, default));
            }
        }

        public static void AFixedViewMoves()
        {
            using var interest = new Interest();
            interest.AddEntity(Other, new Vec2(200, 0));
            interest.AddObserver(Watcher, new ObserverRules { Views = new View[1] });
            Expect.Equal(0, interest.Step().Length);
            interest.MoveViews(
                new[] { new ViewMove(Watcher, 0, new Vec3(190, 0, 0), new Vec2(1, 0)) });
            Expect.Equal(10, interest.Step()[0].Distance);
            interest.RemoveObserver(Watcher);
            Expect.Equal(Reason.ObserverRemoved, interest.Step()[0].Reason);
        }

        public static void ABufferGrowsToFit()
        {
            using Interest interest = Line(10);
            interest.Step();
            var buffer = new ResultBuffer<ulong>(0);
            Expect.Ids(interest.SetOf(0, buffer), 1, 2);
            Expect.Ids(interest.SetOf(5, buffer), 3, 4, 6, 7);
            Expect.Ids(interest.SetOf(9, buffer), 7, 8);
        }

        public static void BadInputIsRefusedWithItsCause()
        {
            using Interest interest = Line(2);
            Expect.Refused(Status.DuplicateId, "entity 1", () => interest.AddEntity(1, new Vec2()));
            Expect.Refused(Status.UnknownId, "observer 9", () => interest.RemoveObserver(9));
            Expect.Refused(Status.BadCoordinate, "index 1", () => interest.MoveEntities(
                new ulong[] { 0, 1 }, new[] { new Vec2(5, 5), new Vec2(float.NaN, 0) }));
            Expect.Equal(default(Vec3), interest.PositionOf(0));
            Expect.Throws<ArgumentException>(
                () => interest.MoveEntities(new ulong[2], new Vec2[1]));
            Expect.Throws<ArgumentNullException>(() => interest.SetOf(0, null!));
            Expect.Refused(Status.BadArgument, "task_count", () =>
                new Interest(new InterestOptions { TaskCount = 0 }).Dispose());
            interest.MoveEntities(default, default(ReadOnlySpan<Vec2>));
        }

        /// <summary>For an entity at (10, 5, 3), behind a wall that is 4 m high.</summary>
        private static Reason ReasonFor(EntityRules entity, ObserverRules observer, View view)
        {
            using var walls = new Walls();
            Wall wall = Wall.FromBox(new Box2(new Vec2(4, -20), new Vec2(5, 20)));
            wall.Top = 4;
            walls.Add(1, wall);
            using var interest = new Interest(new InterestOptions { Walls = walls });
            interest.AddEntity(Player, new Vec2(0, 0));
            interest.AddEntity(Other, new Vec3(10, 5, 3));
            interest.AddObserver(Watcher, default);

            view.Follows = Player;
            observer.Self = Player;
            observer.Views = new List<View> { view };
            interest.SetEntityRules(Other, entity);
            interest.SetObserverRules(Watcher, observer);
            interest.Step();
            return interest.Explain(Watcher, Other).Reason;
        }
    }
}
