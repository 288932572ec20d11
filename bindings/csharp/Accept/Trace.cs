using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Ambit;

namespace Accept
{
    /// <summary>Steps interest once for each tick of a file with the columns tick,id,x,y.</summary>
    internal static class Trace
    {
        public static float Number(string text) => float.Parse(text, CultureInfo.InvariantCulture);

        public static void Run(string path, Radii radii, ViewShape shape)
        {
            using var interest = new Interest();
            using var output = new StreamWriter(Console.OpenStandardOutput());
            ulong[] present = Array.Empty<ulong>();
            IEnumerable<string[]> rows = File.ReadLines(path).Skip(1).Select(row => row.Split(','));
            foreach (IGrouping<string, string[]> tick in rows.GroupBy(row => row[0]))
            {
                ulong[] ids = tick.Select(row => Id(row[1])).ToArray();
                foreach (ulong id in present.Except(ids))
                {
                    interest.RemoveEntity(id);
                    interest.RemoveObserver(id);
                }
                foreach (ulong id in ids.Except(present))
                {
                    interest.AddEntity(id, default(Vec2));
                    interest.AddObserver(id, RulesOf(id, radii, shape));
                }
                present = ids;

                interest.MoveEntities(
                    ids, tick.Select(row => new Vec2(Number(row[2]), Number(row[3]))).ToArray());
                foreach (Change change in interest.Step())
                {
                    string word = change.Entered ? "enter" : "leave";
                    output.WriteLine($"{word} {tick.Key} {change.Observer} {change.Entity}");
                }
            }
        }

        private static ulong Id(string text) => ulong.Parse(text, CultureInfo.InvariantCulture);

        private static ObserverRules RulesOf(ulong id, Radii radii, ViewShape shape)
        {
            float angle = 0.5f + id % 16 / 16f;
            var view = new View
            {
                Follows = id,
                Radii = radii,
                Shape = shape,
                Facing = new Vec2(id % 7 - 3f, id % 5 - 2.5f),
                EnterAngle = angle,
                LeaveAngle = angle + 0.125f,
            };
            return new ObserverRules { Self = id, Views = new[] { view } };
        }
    }
}
