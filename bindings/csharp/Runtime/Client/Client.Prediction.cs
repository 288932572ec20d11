using System;
using Ambit.Interop;
using static Ambit.Interop.Native;

namespace Ambit
{
    public sealed unsafe partial class Client
    {
        /// <summary>The walls that it was sent. Query them in its <see cref="Space"/>.</summary>
        public ReadOnlyWalls Walls { get; }

        /// <summary>As <see cref="ReadOnlyWalls.Slide"/>, in its space and its bounds.</summary>
        public Vec2 Slide(Circle body, Vec2 step)
        {
            using Lease client = handle.Reenter();
            Vec2 end;
            ambit_client_slide(client, &body, step, &end).Check();
            return end;
        }

        /// <summary>As <see cref="ReadOnlyWalls.Walk"/>, in its space and its bounds.</summary>
        public Stride Walk(Cylinder body, Vec3 step, Gait? gait = null)
        {
            using Lease client = handle.Reenter();
            Stride end;
            ambit_client_walk(client, &body, step, gait ?? Gait.Default, &end).Check();
            return end;
        }

        /// <inheritdoc cref="Predict(ReadOnlySpan{byte})"/>
        public MotionState Predict<T>(T input) where T : unmanaged =>
            Predict(new ReadOnlySpan<byte>(&input, sizeof(T)));

        /// <summary>What <see cref="Predicted"/> would be after one more input.</summary>
        public MotionState Predict(ReadOnlySpan<byte> input)
        {
            using Lease client = handle.Reenter();
            MotionState motion;
            fixed (byte* first = input.Portable())
            {
                Finish(ambit_client_predict(client, first, (nuint)input.Length, &motion));
            }
            return motion;
        }

        /// <inheritdoc cref="AimAt(Vec3, ReadOnlySpan{byte})"/>
        public Aim AimAt<T>(Vec3 target, T input) where T : unmanaged =>
            AimAt(target, new ReadOnlySpan<byte>(&input, sizeof(T)));

        /// <summary>
        /// How to aim a shot made with this input so that it passes through the target. A shot
        /// starts where the input's move ends, which is ahead of where the body is drawn.
        /// </summary>
        public Aim AimAt(Vec3 target, ReadOnlySpan<byte> input)
        {
            using Lease client = handle.Reenter();
            Aim aim;
            fixed (byte* first = input.Portable())
            {
                Finish(ambit_client_aim_at(client, target, first, (nuint)input.Length, &aim));
            }
            return aim;
        }

        /// <summary>
        /// Shows a projectile at once, where the server will start it, and returns its
        /// <see cref="Drawn.Sprite"/>. Call it in the input handler whose input fires. If the
        /// server launches none, it vanishes.
        /// </summary>
        public ulong Launch(string kind, float heading, float pitch = 0)
        {
            using Lease client = handle.Reenter();
            using Scratch scratch = Scratch.Open();
            ulong sprite;
            Finish(ambit_client_launch(client, scratch.Text(kind), heading, pitch, &sprite));
            return sprite;
        }

        private sealed class ClientWalls : ReadOnlyWalls
        {
            private readonly Client owner;

            public ClientWalls(Client owner) => this.owner = owner;

            internal override Lease Read()
            {
                Lease client = owner.handle.Reenter();
                try
                {
                    IntPtr walls;
                    ambit_client_walls(client, &walls).Check();
                    return client.For(walls);
                }
                catch
                {
                    client.Dispose();
                    throw;
                }
            }
        }
    }
}
