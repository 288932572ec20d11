using System;
using System.Collections.Generic;
using System.Linq;

namespace Ambit.Tests
{
    internal sealed class FailedExpectationException : Exception
    {
        public FailedExpectationException(string message) : base(message) { }
    }

    /// <summary>What the tests' callbacks throw.</summary>
    internal sealed class PlantedException : Exception { }

    internal static class Expect
    {
        public static void True(bool holds, string otherwise = "it does not hold")
        {
            if (!holds)
            {
                throw new FailedExpectationException(otherwise);
            }
        }

        public static void Equal<T>(T wanted, T actual) => True(
            EqualityComparer<T>.Default.Equals(wanted, actual), $"wanted {wanted}, got {actual}");

        public static void Near(double wanted, double? actual, double within = 1e-4) =>
            True(Math.Abs(wanted - actual ?? double.NaN) <= within, $"{actual} is not {wanted}");

        public static void Near(Vec3 wanted, Vec3 actual) =>
            True((wanted - actual).Length <= 1e-4, $"wanted {wanted}, got {actual}");

        public static void Ids(Span<ulong> actual, params ulong[] wanted) =>
            Equal(string.Join(" ", wanted), string.Join(" ", actual.ToArray().OrderBy(id => id)));

        public static void Has(string part, string text) =>
            True(text.Contains(part, StringComparison.Ordinal), $"no \"{part}\" in: {text}");

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (Exception thrown) when (thrown.GetType() == typeof(T))
            {
                return (T)thrown;
            }
            throw new FailedExpectationException($"no {typeof(T).Name} was thrown");
        }

        public static void Refused(Status status, string partOfMessage, Action action)
        {
            AmbitException refusal = Throws<AmbitException>(action);
            Equal(status, refusal.Status);
            Has(partOfMessage, refusal.Message);
        }

        /// <summary>The managed bytes that an action allocates on this thread.</summary>
        public static long BytesAllocatedBy(Action action)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            action();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
