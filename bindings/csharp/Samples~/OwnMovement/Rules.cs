using System;
using Ambit;

namespace OwnMovement
{
    /// <summary>One tick's input, laid out as the server's C++ struct is.</summary>
    internal struct Controls
    {
        public Vec2 Move;
        public float Aim;
        public ushort Dash;
        public ushort Fire;
    }

    /// <summary>A dash starts this at 2 s, and lasts for the first 0.3 s of them.</summary>
    internal struct Dash
    {
        public float RechargeSeconds;
    }

    /// <summary>The movement rule of Ambit's examples/capture_the_flag/rules.hpp.</summary>
    internal static class Rules
    {
        public const float BodyRadius = 0.5f;
        public const float RunSpeed = 6;
        public const float DashSpeed = 18;
        private const float MaxCoordinate = 16_777_216;

        // Mono may compute floats in double precision. A cast rounds each step, as C++ does.
        public static bool MovePlayer(Client client, in Move move, ref MotionState motion)
        {
            if (move.InputAs<Controls>() is not Controls controls || !IsValid(controls))
            {
                return false;
            }
            Dash dash = motion.GetState<Dash>() ?? default;
            dash.RechargeSeconds = Math.Max((float)(dash.RechargeSeconds - move.TickSeconds), 0);
            if (controls.Dash != 0 && dash.RechargeSeconds == 0)
            {
                dash.RechargeSeconds = 2;
            }
            float speed = dash.RechargeSeconds > 1.7f ? DashSpeed : RunSpeed;
            Vec2 step = controls.Move.Normalised * (float)(speed * move.TickSeconds);
            Vec2 end = client.Slide(new Circle(motion.Position.XY, BodyRadius), step);
            motion.Position = new Vec3(end, 0);
            motion.Heading = controls.Aim;
            motion.SetState(dash);
            return true;
        }

        private static bool IsValid(Controls controls) =>
            Math.Abs(controls.Move.X) <= MaxCoordinate &&
            Math.Abs(controls.Move.Y) <= MaxCoordinate && Math.Abs(controls.Aim) <= 7;
    }
}
