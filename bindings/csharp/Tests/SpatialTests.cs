using System;
using System.Linq;

namespace Ambit.Tests
{
    internal static class SpatialTests
    {
        private static readonly Vec2 East = new Vec2(1, 0);
        private static readonly Vec3 East3 = new Vec3(1, 0, 0);

        public static void AQuadtreeAnswersEachQuery()
        {
            using var tree = new Quadtree(leafSize: 2, smallestCell: 1);
            tree.Insert(Enumerable.Range(0, 10)
                .Select(id => new QuadtreeItem((ulong)id, Box2.Around(East * (10 * id), 1)))
                .ToArray());
            tree.Insert(new QuadtreeItem(10, Box2.Around(new Vec2(0, 50)), layers: 2));
            tree.Move(10, Box2.Around(East * 30));
            tree.SetLayers(2, 4);
            tree.Remove(9);
            Expect.Equal(10, tree.Count);
            Expect.Equal(East * 30, tree.Find(10)?.Box.Centre);
            Expect.Equal(null, tree.Find(9));

            var ids = new ResultBuffer<ulong>(1);
            Expect.Ids(tree.Query(Box2.Around(East * 25, 5), ids), 2, 3, 10);
            Expect.Ids(tree.Query(new Circle(East * 25, 5), ids, mask: 6), 2, 10);
            Expect.Ids(tree.Query(new Cone2(East * 55, East, 0.1f, 16), ids), 6, 7);
            ItemPair pair = tree.Pairs(new ResultBuffer<ItemPair>(0)).ToArray().Single();
            Expect.Equal((3UL, 10UL), (pair.First, pair.Second));

            Span<FoundItem> found = stackalloc FoundItem[2];
            Expect.Equal(2, tree.Nearest(East * 57, found));
            Expect.Equal((6UL, 2f, 5UL), (found[0].Id, found[0].Distance, found[1].Id));
            Expect.Equal(1, tree.Cast(new Ray2(East * 75, East, 100), found));
            Expect.Equal((8UL, 4f), (found[0].Id, found[0].Distance));
            Expect.Refused(Status.UnknownId, "9", () => tree.Move(9, default));
        }

        public static void WallsAnswerEachQuery()
        {
            using var walls = new Walls();
            Wall crate = Wall.FromBox(new Box2(new Vec2(10, -5), new Vec2(12, 5)));
            (crate.Base, crate.Top) = (0, 0.4f);
            walls.Add(7, crate);
            Vec3 low = new Vec3(0, 0, 0.1f), high = new Vec3(0, 0, 1), across = East3 * 20;

            WallHit hit = walls.Cast(new Ray2(default, East, 50))!.Value;
            Expect.Equal(
                (7UL, 10f, East3 * 10, -East3), (hit.Wall, hit.Distance, hit.Point, hit.Normal));
            Expect.Equal(10, walls.Cast(new Ray3(low, East3, 50))?.Distance);
            Expect.Equal(null, walls.Cast(new Ray3(high, East3, 50)));
            Expect.True(walls.Overlaps(new Circle(East * 9, 1.5f)));
            Expect.True(walls.Overlaps(new Cylinder(East3 * 11, 1, 2)));
            Expect.True(!walls.Overlaps(new Cylinder(East3 * 11 + high, 1, 2)));
            Expect.True(walls.Blocks(default, East * 20) && !walls.Blocks(default, East));
            Expect.True(walls.Blocks(low, low + across) && !walls.Blocks(high, high + across));
            Expect.True(walls.Hides(default, East * 20, 1) && !walls.Hides(default, East * 20, 6));
            Expect.True(walls.Hides(low, low + across, stature: 0.1f, margin: 0.01f));
            Expect.True(!walls.Hides(low, low + across, stature: 2, margin: 0.01f));

            Expect.Near(9.5, walls.Slide(new Circle(East * 9, 0.5f), East * 2).X, 0.01);
            var body = new Cylinder(East3 * 9, 0.5f, 2);
            Stride stride = walls.Walk(body, East3 * 2);
            Expect.Near(new Vec3(11, 0, 0.4f), stride.Feet);
            Expect.True(stride.IsGrounded && !stride.HitCeiling);
            Expect.Near(9.5, walls.Walk(body, East3 * 2, new Gait(0.1f, 0)).Feet.X, 0.01);
        }

        public static void WallsAreListedSharedAndRemoved()
        {
            using var walls = new Walls();
            Vec2[] line = { new Vec2(5, -1), new Vec2(5, 1) };
            walls.Add(3, new Wall { Points = line, IsOpen = true, Space = 9, Top = 2 });
            Expect.Ids(walls.Ids(new ResultBuffer<ulong>()), 3);
            Wall copy = walls.Find(3)!.Value;
            Expect.Equal((true, 9U, null, 2), (copy.IsOpen, copy.Space, copy.Base, copy.Top));

            walls.Share(space: 1, source: 9);
            Expect.True(walls.Blocks(default, East * 9, space: 1));
            walls.Unshare(1);
            Expect.True(!walls.Blocks(default, East * 9, space: 1));
            walls.Remove(3);
            Expect.Equal(null, walls.Find(3));
            Expect.True(copy.Points.ToArray().SequenceEqual(line));
        }

        public static void AHistoryRewinds()
        {
            using var history = new History(ticks: 8, firstTick: 100);
            uint person = history.AddShape(new[]
            {
                Hitbox2.Capsule("arm", new Vec2(0, 2), new Vec2(0, 4), 0.1f),
                Hitbox2.Circle("tête", 0.5f),
            });
            history.Add(7, person, new Pose2(East * 10), space: 2, layers: 4);
            for (int tick = 1; tick <= 10; ++tick)
            {
                history.Advance();
                history.Move(7, new Pose2(new Vec2(10, tick)));
            }
            Expect.Equal((102UL, 110UL), (history.Oldest, history.Now));
            Expect.Equal(new Vec2(10, 3.5f), history.PoseAt(7, 103.5)?.Position);
            Expect.Equal(null, history.PoseAt(8, 103.5));

            var then = new HitQuery { Moment = 103.5, Space = 2 };
            var ray = new Ray2(new Vec2(0, 3.5f), East, 50);
            Hit hit = history.Cast(ray, then)!.Value;
            Expect.Equal(
                (7UL, 1, "tête", 9.5f, true),
                (hit.Entity, hit.Hitbox, hit.HitboxName, hit.Distance, hit.Alive));
            Expect.Near(new Vec3(9.5f, 3.5f, 0), hit.Point);
            Expect.Near(-East3, hit.Normal);
            Expect.Equal("arm", history.Cast(new Ray2(new Vec2(0, 7), East, 50), then)?.HitboxName);

            var hits = new Hit[4];
            Expect.Equal(1, history.Arc(new Cone2(ray.Origin, East, 0.1f, 20), then, hits));
            Expect.Equal(1, history.Blast(new Circle(ray.Origin, 10), then, hits));
            Expect.Equal(0, history.Cast(ray, With(then, mask: 1), hits));
            Expect.Equal(0, history.Cast(ray, With(then, ignore: 7), hits));
            Expect.Refused(Status.BadMoment, "outside", () => history.Cast(ray, default));

            history.Advance();
            history.Teleport(7, new Pose2(new Vec2(20, 3.5f)), space: 0);
            history.Reshape(7, history.AddShape(new[] { Hitbox2.Circle("ball", 2) }));
            Expect.Equal(18, history.Cast(ray, new HitQuery { Moment = 111 })?.Distance);
            history.Remove(7);
            Expect.Equal(false, history.Cast(ray, then)?.Alive);
        }

        public static void AHistoryWithHeightRewindsAnimation()
        {
            using var history = new History3();
            uint person = history.AddShape(new[]
            {
                Hitbox3.Sphere("head", 0.25f, new Vec3(0, 0, 2)),
                Hitbox3.Capsule("legs", default, new Vec3(0, 0, 1), 0.2f),
            });
            history.Add(7, person, new Pose3(East3 * 10));
            Ray3 RayAt(float height) => new Ray3(new Vec3(0, 0, height), East3, 50);
            Expect.Equal("legs", history.Cast(RayAt(1.1f), default)?.HitboxName);

            history.Advance();
            history.Move(7, new Pose3(East3 * 12));
            Pose3[] limbs = { new Pose3(new Vec3(0, 0, 4)), new Pose3(default) };
            history.Animate(new ulong[] { 7 }, limbs);
            Expect.Throws<ArgumentException>(() => history.Animate(new ulong[3], limbs));
            var halfWay = new HitQuery { Moment = 0.5 };
            var hits = new Hit[2];
            Expect.Equal(1, history.Cast(RayAt(3), halfWay, hits));
            Expect.Near(new Vec3(10.75f, 0, 3), hits[0].Point);
            Expect.Equal(1, history.Arc(new Cone3(default, East3, 0.5f, 20), halfWay, hits));
            Expect.Equal(0, history.Blast(new Sphere(default, 5), halfWay, hits));

            history.Advance();
            history.Teleport(7, new Pose3(East3 * 30), space: 0);
            history.Reshape(7, history.AddShape(new[] { Hitbox3.Sphere("ball", 2) }));
            Expect.Equal(28, history.Cast(RayAt(0), new HitQuery { Moment = 2 })?.Distance);
            history.Advance();
            history.Remove(7);
            Expect.Equal((0UL, 3UL), (history.Oldest, history.Now));
            Expect.Equal(East3 * 30, history.PoseAt(7, 2)?.Position);
            Expect.Equal(null, history.PoseAt(7, 3));
            Expect.Refused(Status.BadRotation, "rotation", () => history.Add(8, person, default));
        }

        private static HitQuery With(HitQuery query, uint? mask = null, ulong? ignore = null)
        {
            (query.Mask, query.Ignore) = (mask, ignore);
            return query;
        }
    }
}
