using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Ambit.Arena;

namespace Ambit.Tests
{
    /// <summary>Holds every struct, function, callback and constant to the C headers.</summary>
    internal static class HeaderTests
    {
        private const BindingFlags Statics =
            BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

        private static readonly Assembly Binding = typeof(Interest).Assembly;

        /// <summary>The structs whose names in C do not follow from their names here.</summary>
        private static readonly Dictionary<Type, string> Renamed = new Dictionary<Type, string>
        {
            [typeof(Pose2)] = "pose",
            [typeof(Box2)] = "box",
            [typeof(Cone2)] = "cone",
            [typeof(Ray2)] = "ray",
            [typeof(QuadtreeItem)] = "item",
            [typeof(FoundItem)] = "found",
            [typeof(ItemPair)] = "pair",
            [typeof(MotionState)] = "motion",
        };

        private static readonly (Type Enum, string Prefix)[] Enums =
        {
            (typeof(Status), ""), (typeof(Audience), ""), (typeof(ViewShape), "view_"),
            (typeof(ViewMeasure), "measure_"), (typeof(Reason), "reason_"),
            (typeof(Holdup), "holdup_"), (typeof(Outage), "outage_"), (typeof(ClientPhase), ""),
            (typeof(PropertyType), "property_"), (typeof(ClientEventType), "event_"),
            (typeof(RequestFailure), "request_"), (typeof(Weapon), "arena_"),
            (typeof(Buttons), "arena_"), (typeof(Outcome), "arena_"),
        };

        public static void EveryStructHasTheLayoutOfItsTwin()
        {
            var check = new HeaderCheck(NameInC);
            foreach (string name in InHeaders(@"typedef struct (\w+) \{"))
            {
                // Where a public type has the name too, the one in Interop is what crosses.
                Type? twin = Binding.GetTypes()
                    .Where(type => type.IsValueType && !type.IsNested && NameInC(type) == name)
                    .OrderBy(type => type.Namespace != "Ambit.Interop").FirstOrDefault();
                Expect.True(twin != null, $"C# lacks {name}");
                check.Struct(twin!);
            }
            Compiles(check);
        }

        public static void EveryFunctionIsImportedWithItsSignature()
        {
            MethodInfo[] imports = Interop("Native").GetMethods(Statics)
                .Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl)).ToArray();
            AreTheSame(InHeaders(@"(?m)^AMBIT_API [^(]*?(\w+)\("), imports.Select(m => m.Name));

            var check = new HeaderCheck(NameInC);
            foreach (MethodInfo import in imports)
            {
                check.Function($"decltype({import.Name})", import);
            }
            foreach (string callback in InHeaders(@"typedef \w+ (\w+_fn)\("))
            {
                Type twin = Binding.GetTypes().Single(type => NameInC(type) == callback);
                check.Function(callback, twin.GetMethod("Invoke")!);
            }
            Compiles(check);
        }

        public static void EveryConstantHasItsValue()
        {
            var values = new Dictionary<string, object>
            {
                ["api_version"] = Library.ApiVersion,
                ["max_input_bytes"] = Client.MaxInputBytes,
                ["max_state_bytes"] = MotionState.MaxStateBytes,
                ["token_capacity"] = typeof(Token).GetField("Capacity", Statics)!.GetValue(null)!,
                ["arena_no_weapon"] = Weapon.None,
                ["arena_verdict"] = Verdict.Type,
                ["arena_tracer"] = Tracer.Type,
                ["arena_explosion"] = Explosion.Type,
            };
            foreach ((Type type, string prefix) in Enums)
            {
                foreach (string name in Enum.GetNames(type).Where(name => name != "None"))
                {
                    values.Add(prefix + HeaderCheck.SnakeCase(name), Enum.Parse(type, name));
                }
            }
            var named = values.ToDictionary(
                each => "AMBIT_" + each.Key.ToUpperInvariant(),
                each => Convert.ToInt64(each.Value, CultureInfo.InvariantCulture));
            AreTheSame(InHeaders(@"(AMBIT_\w+) = \d"), named.Keys);

            var check = new HeaderCheck(NameInC);
            check.Require($"AMBIT_ALL_LAYERS == {Library.AllLayers}");
            foreach ((string name, long value) in named)
            {
                check.Require($"{name} == {value}");
            }
            Compiles(check);
        }

        public static void TheCheckFindsPlantedDrift()
        {
            var check = new HeaderCheck(_ => "ambit_explanation");
            check.Struct(typeof(DriftedExplanation));
            check.Function("decltype(ambit_angle_of)", typeof(MathF).GetMethod("Sqrt")!);
            (bool succeeded, string output) = check.Compile();
            Expect.True(!succeeded);
            foreach (string fault in new[] { "radius) == 0", "mVisible", "ambit_angle_of" })
            {
                Expect.Has(fault, output);
            }
        }

        public static void CallbacksAreFitForIl2Cpp()
        {
            var entries = Binding.GetTypes().SelectMany(type => type.GetFields(Statics))
                .Where(field => field.FieldType.Name.EndsWith("Fn", StringComparison.Ordinal))
                .Select(field => (Delegate)field.GetValue(null)!).ToList();
            Expect.Equal(4, entries.Count);
            foreach (Delegate entry in entries)
            {
                Expect.True(entry.Method.IsStatic);
                CustomAttributeData mark = entry.Method.CustomAttributes
                    .Single(each => each.AttributeType.Name == "MonoPInvokeCallbackAttribute");
                Expect.Equal(entry.GetType(), mark.ConstructorArguments[0].Value);
            }
        }

        private static Type Interop(string name) => Binding.GetType("Ambit.Interop." + name, true)!;

        private static string NameInC(Type type) =>
            (type.Namespace == "Ambit.Arena" ? "ambit_arena_" : "ambit_") +
            (Renamed.GetValueOrDefault(type) ??
                HeaderCheck.SnakeCase(Regex.Replace(type.Name, "^Native(?=.)", "")));

        private static List<string> InHeaders(string pattern)
        {
            List<string> found = Directory.GetFiles(Path.Combine(Native.Package, "include/ambit/c"))
                .SelectMany(header => Regex.Matches(File.ReadAllText(header), pattern))
                .Select(match => match.Groups[1].Value).ToList();
            Expect.True(found.Count > 0, $"nothing in the headers matches {pattern}");
            return found;
        }

        private static void AreTheSame(IEnumerable<string> inC, IEnumerable<string> inCSharp)
        {
            var odd = new SortedSet<string>(inC);
            odd.SymmetricExceptWith(inCSharp);
            Expect.True(odd.Count == 0, $"only one side has {string.Join(", ", odd)}");
        }

        private static void Compiles(HeaderCheck check)
        {
            (bool succeeded, string output) = check.Compile();
            Expect.True(succeeded, output);
        }

        /// <summary>It has the right size, with two members swapped and the last missing.</summary>
        [StructLayout(LayoutKind.Sequential)]
        private struct DriftedExplanation
        {
            public float Radius, Distance;
            public byte Visible;
        }
    }
}
