using System;

namespace Ambit.Tests
{
    /// <summary>check.sh also runs these with Mono computing floats in double precision.</summary>
    internal static class RoundingTests
    {
        public static void VectorsRoundEachStepAsCppDoes()
        {
            var random = new Random(1);
            float Next() => Rounded(20 * random.NextDouble() - 10);
            for (int count = 0; count < 1000; ++count)
            {
                Vec3 a = new Vec3(Next(), Next(), Next()), b = new Vec3(Next(), Next(), Next());
                float flatDot = Rounded(Product(a.X, b.X) + Product(a.Y, b.Y));
                Expect.Equal(flatDot, Vec2.Dot(a.XY, b.XY));
                Expect.Equal(Rounded(flatDot + Product(a.Z, b.Z)), Vec3.Dot(a, b));
                Expect.Equal(Rounded(Product(a.X, b.Y) - Product(a.Y, b.X)), Vec3.Cross(a, b).Z);

                double length = Rounded(Math.Sqrt(Rounded(Product(a.X, a.X) + Product(a.Y, a.Y))));
                var scaled = new Vec2(
                    Rounded(Rounded(a.X / length) * (double)b.Z),
                    Rounded(Rounded(a.Y / length) * (double)b.Z));
                Expect.Equal(scaled, a.XY.Normalised * b.Z);
            }
        }

        private static double Product(double a, double b) => Rounded(a * b);

        /// <summary>By way of its bits, so that no runtime can keep more precision.</summary>
        private static float Rounded(double value) =>
            BitConverter.Int32BitsToSingle(BitConverter.SingleToInt32Bits((float)value));
    }
}
