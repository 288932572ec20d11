using System.Runtime.InteropServices;

namespace Ambit
{
    /// <summary>An entity, where it is to be drawn now.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Drawn
    {
        /// <summary>Which entity it is.</summary>
        public readonly ulong Entity;
        /// <summary>
        /// Key your game object on this. It equals <see cref="Entity"/>, except for a projectile
        /// that this client launched, which keeps the id that <see cref="Client.Launch"/> gave.
        /// </summary>
        public readonly ulong Sprite;
        /// <summary>What it rides on, or 0. Its position is in the world all the same.</summary>
        public readonly ulong Carrier;
        private readonly uint kind;
        /// <summary>Which of its kind's postures it has.</summary>
        public readonly uint Posture;
        /// <summary>Where it is.</summary>
        public readonly Vec3 Position;
        /// <summary>The way that it faces, from +x towards +y.</summary>
        public readonly float Heading;
        /// <summary>How far up it looks or, if its kind tumbles, its nose is raised.</summary>
        public readonly float Pitch;
        /// <summary>How far it is rolled about its own +x.</summary>
        public readonly float Roll;

        /// <summary>Its index in <see cref="Client.Kinds"/>.</summary>
        public int Kind => (int)kind;

        /// <summary>All three angles. Unless its kind tumbles, turn it by the heading.</summary>
        public Quat Rotation => Quat.FromAngles(Heading, Pitch, Roll);
    }

    /// <summary>How to aim a shot.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Aim
    {
        /// <summary>Where the shot starts.</summary>
        public readonly Vec3 Eye;
        /// <summary>From +x towards +y.</summary>
        public readonly float Heading;
        /// <summary>Above the plane.</summary>
        public readonly float Pitch;
    }
}
