using Ambit;

namespace OwnMovement
{
    /// <summary>Dashes at the wall in the field's middle, and counts its corrections.</summary>
    internal sealed class Runner
    {
        private const int RunningInputs = 100;
        /// <summary>It stands still at the end, while the server confirms its last moves.</summary>
        private const int StandingInputs = 20;

        private MotionState? expected;

        public int Inputs { get; private set; }
        public int Dashes { get; private set; }
        public int WallTouches { get; private set; }
        public int Corrections { get; private set; }

        public void MakeInput(Client client)
        {
            if (client.Entity == 0)
            {
                return;
            }
            // Since the last input, the client may have gone back to a state from the server and
            // replayed from there. If the two rules agree, that has changed no bit.
            MotionState now = client.Predicted;
            Corrections += expected is MotionState last && !AreEqual(last, now) ? 1 : 0;

            Controls controls = Inputs < RunningInputs ? Steer(client, now) : default;
            client.SetInput(controls);
            MotionState next = client.Predict(controls);
            expected = next;

            var reach = new Circle(next.Position.XY, Rules.BodyRadius + 0.05f);
            WallTouches += client.Walls.Overlaps(reach, client.Space) ? 1 : 0;
            Dashes += next.GetState<Dash>()?.RechargeSeconds == 2 ? 1 : 0;
            if (++Inputs == RunningInputs + StandingInputs)
            {
                client.Disconnect();
            }
        }

        private Controls Steer(Client client, in MotionState motion)
        {
            Vec2 move = client.Bounds.Centre - motion.Position.XY + Vec2.FromAngle(Inputs / 7f);
            return new Controls { Move = move, Aim = move.Angle, Dash = 1, Fire = 0 };
        }

        private static bool AreEqual(in MotionState a, in MotionState b) =>
            a.Position == b.Position && a.Heading == b.Heading &&
            a.GetState<Dash>()?.RechargeSeconds == b.GetState<Dash>()?.RechargeSeconds;
    }
}
