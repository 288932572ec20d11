using System;
using System.Linq;
using System.Numerics;

namespace Ambit.Tests
{
    /// <summary>System.Numerics does the arithmetic on the y-up side.</summary>
    internal static class YUpTests
    {
        private static readonly Vec3 Forward = new Vec3(1, 0, 0);

        public static void TheAxesKeepTheirMeanings()
        {
            Expect.Equal(Forward, YUp.ToAmbit(Vector3.UnitZ));
            Expect.Equal(new Vec3(0, 0, 1), YUp.ToAmbit(Vector3.UnitY));
            Expect.Equal(new Vec3(0, 1, 0), YUp.ToAmbit(Vector3.UnitX));
        }

        public static void ConvertingThenRotatingIsRotatingThenConverting()
        {
            foreach ((Vector3 vector, Quaternion rotation) in Samples())
            {
                Expect.Near(
                    YUp.ToAmbit(Vector3.Transform(vector, rotation)),
                    YUp.ToAmbit(rotation) * YUp.ToAmbit(vector));
                Expect.Near(
                    YUp.ToAmbit(Vector3.Transform(Vector3.UnitZ, rotation)),
                    YUp.ToAmbit(vector, rotation).Rotation * Forward);
            }
        }

        public static void ARoundTripLosesNothing()
        {
            foreach ((Vector3 vector, Quaternion rotation) in Samples())
            {
                Expect.Equal(vector, YUp.FromAmbit(YUp.ToAmbit(vector)));
                Expect.Equal(vector, YUp.FromPlane(YUp.ToPlane(vector), vector.Y));
                Expect.Equal(rotation, YUp.FromAmbit(YUp.ToAmbit(rotation)));
            }
        }

        public static void AnglesAgreeWithRotations()
        {
            foreach ((Vector3 vector, _) in Samples())
            {
                (float yaw, float dip, float roll) = (vector.X / 2, vector.Y / 4, vector.Z / 2);
                var rotation = Quaternion.CreateFromYawPitchRoll(yaw, dip, roll);
                float heading = YUp.HeadingOf(yaw * 180 / MathF.PI);
                Expect.Near(heading, YUp.ToPlane(vector, rotation).Heading);
                Expect.Near(yaw * 180 / MathF.PI, YUp.YawDegreesOf(heading), 1e-3);
                Expect.Near(
                    YUp.ToAmbit(rotation) * YUp.ToAmbit(vector),
                    Quat.FromAngles(heading, -dip, roll) * YUp.ToAmbit(vector));
            }
        }

        public static void BulkConversionsMatchSingleOnes()
        {
            Vector3[] vectors = Samples().Select(sample => sample.Vector).ToArray();
            Quaternion[] rotations = Samples().Select(sample => sample.Rotation).ToArray();
            int count = vectors.Length;
            var (raised, flat, back) = (new Vec3[count], new Vec2[count], new Vector3[count]);
            var (poses, flatPoses) = (new Pose3[count], new Pose2[count]);
            YUp.ToAmbit(vectors, raised);
            YUp.ToPlane(vectors, flat);
            YUp.FromAmbit(raised, back);
            YUp.ToAmbit(vectors, rotations, poses);
            YUp.ToPlane(vectors, rotations, flatPoses);
            Expect.True(raised.SequenceEqual(vectors.Select(each => YUp.ToAmbit(each))));
            Expect.True(flat.SequenceEqual(vectors.Select(each => YUp.ToPlane(each))));
            Expect.True(back.SequenceEqual(vectors));
            Expect.True(poses.SequenceEqual(vectors.Zip(rotations, YUp.ToAmbit)));
            Expect.True(flatPoses.SequenceEqual(vectors.Zip(rotations, YUp.ToPlane)));
            Expect.Throws<ArgumentException>(() => YUp.ToPlane(vectors, new Vec2[1]));
        }

        public static void UnitysTypesConvertAlike()
        {
            foreach ((Vector3 vector, Quaternion rotation) in Samples())
            {
                var place = new UnityEngine.Vector3(vector.X, vector.Y, vector.Z);
                var turn = new UnityEngine.Quaternion(
                    rotation.X, rotation.Y, rotation.Z, rotation.W);
                var transform = new UnityEngine.Transform { position = place, rotation = turn };
                Pose3 pose = YUp.ToAmbit(vector, rotation);
                Expect.Equal(pose, transform.ToAmbit());
                Expect.Equal(pose, new Pose3(place.ToAmbit(), turn.ToAmbit()));
                Expect.Equal(YUp.ToPlane(vector, rotation), transform.ToPlane());
                Expect.Equal((place, turn), (pose.Position.ToUnity(), pose.Rotation.ToUnity()));
                Expect.Equal(place, place.ToPlane().ToUnity(place.y));

                var (raised, flat, back) = (new Vec3[1], new Vec2[1], new UnityEngine.Vector3[1]);
                var (poses, flatPoses) = (new Pose3[1], new Pose2[1]);
                UnityYUp.ToAmbit(new[] { place }, raised);
                UnityYUp.ToPlane(new[] { place }, flat);
                UnityYUp.ToUnity(raised, back);
                UnityYUp.ToAmbit(back, new[] { turn }, poses);
                UnityYUp.ToPlane(back, new[] { turn }, flatPoses);
                Expect.Equal((pose, pose.Position.XY), (poses[0], flat[0]));
                Expect.Equal(transform.ToPlane(), flatPoses[0]);
            }
        }

        private static (Vector3 Vector, Quaternion Rotation)[] Samples()
        {
            var random = new Random(1);
            float Next() => (float)(10 * random.NextDouble() - 5);
            return Enumerable.Range(0, 500).Select(_ => (
                new Vector3(Next(), Next(), Next()),
                Quaternion.Normalize(new Quaternion(Next(), Next(), Next(), Next())))).ToArray();
        }
    }
}
