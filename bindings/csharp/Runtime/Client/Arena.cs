using System;
using System.Runtime.InteropServices;

// The stock game's inputs and messages, as they are on the wire.

namespace Ambit.Arena
{
    /// <summary>What a player fires.</summary>
    public enum Weapon : uint
    {
        /// <summary>Nothing.</summary>
        None = 0,
        /// <summary>A ray.</summary>
        Rifle = 1,
        /// <summary>A projectile that explodes.</summary>
        Rocket = 2,
        /// <summary>A short arc.</summary>
        Melee = 3,
    }

    /// <summary>What a player holds down, in a game with height.</summary>
    [Flags]
    public enum Buttons : uint
    {
        /// <summary>Nothing.</summary>
        None = 0,
        /// <summary>Jumps, if standing.</summary>
        Jump = 1,
        /// <summary>Crouches.</summary>
        Crouch = 2,
    }

    /// <summary>One tick's input.</summary>
    public struct Controls
    {
        /// <summary>The velocity as a share of the top speed. Its length is capped at 1.</summary>
        public Vec2 Move;
        /// <summary>The heading to face and fire along.</summary>
        public float Aim;
        /// <summary>The weapon to fire in this tick.</summary>
        public Weapon Fire;
    }

    /// <summary>One tick's input, only for a server that has height.</summary>
    public struct Controls3
    {
        /// <summary>What a flat game has too.</summary>
        public Controls Flat;
        /// <summary>How far up the player looks, within ±π/2.</summary>
        public float Pitch;
        /// <summary>What the player holds down.</summary>
        public Buttons Buttons;
    }

    /// <summary>How a shot ended.</summary>
    public enum Outcome : uint
    {
        /// <summary>It hit nobody.</summary>
        Miss = 0,
        /// <summary>It hit its target.</summary>
        Hit = 1,
        /// <summary>It hit someone who had died since.</summary>
        AlreadyDead = 2,
        /// <summary>The server did not allow it.</summary>
        Refused = 3,
        /// <summary>A rocket is on its way.</summary>
        Launched = 4,
    }

    /// <summary>
    /// Tells a shooter how a shot ended. A rocket gets one at its launch and one when it explodes.
    /// With height, the hitbox's index follows as a <c>uint</c>.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Verdict
    {
        /// <summary>Its <see cref="ClientEvent.MessageType"/>.</summary>
        public const uint Type = 1;

        /// <summary>The number of the input that fired.</summary>
        public readonly ulong Input;
        /// <summary>Who was hit, or 0.</summary>
        public readonly ulong Target;
        /// <summary>How it ended.</summary>
        public readonly Outcome Outcome;
        /// <summary>How far the server rewound, in milliseconds.</summary>
        public readonly float RewindMs;

        /// <summary>The verdict that an event carries, or null.</summary>
        public static Verdict? From(in ClientEvent news) => Messages.Read<Verdict>(news, Type);
    }

    /// <summary>
    /// A rifle shot or a melee swing to draw. The event's entity is the shooter. With height, the
    /// pitch follows as a <c>short</c>.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Tracer
    {
        /// <summary>Its <see cref="ClientEvent.MessageType"/>.</summary>
        public const uint Type = 2;

        private readonly ushort aim, reach;

        /// <summary>The way that it went, in radians.</summary>
        public float Heading => aim * (2 * MathF.PI / 65536);
        /// <summary>How far it went, in metres.</summary>
        public float Length => reach / 10f;

        /// <summary>The tracer that an event carries, or null.</summary>
        public static Tracer? From(in ClientEvent news) => Messages.Read<Tracer>(news, Type);
    }

    /// <summary>A rocket's blast to draw. With height, its z follows as a <c>float</c>.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Explosion
    {
        /// <summary>Its <see cref="ClientEvent.MessageType"/>.</summary>
        public const uint Type = 3;

        /// <summary>Where it is.</summary>
        public readonly Vec2 Centre;
        /// <summary>How far it reaches.</summary>
        public readonly float Radius;

        /// <summary>The explosion that an event carries, or null.</summary>
        public static Explosion? From(in ClientEvent news) => Messages.Read<Explosion>(news, Type);
    }

    internal static class Messages
    {
        public static T? Read<T>(in ClientEvent news, uint type) where T : unmanaged =>
            news.Type == ClientEventType.Message && news.MessageType == type
                ? news.Value.Read<T>()
                : null;
    }
}
