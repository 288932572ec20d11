using System;
using System.Runtime.InteropServices;
using Ambit.Interop;

namespace Ambit
{
    /// <summary>All the state that a movement rule updates.</summary>
    public unsafe struct MotionState
    {
        /// <summary>The most bytes of its own that a game may keep here.</summary>
        public const int MaxStateBytes = 64;

        /// <summary>Where the body is. Its z needs a game with height.</summary>
        public Vec3 Position;
        /// <summary>The way that it faces, from +x towards +y.</summary>
        public float Heading;
        /// <summary>How far its nose is raised, in a game with height.</summary>
        public float Pitch;
        /// <summary>How far it is rolled about its own +x, in a game with height.</summary>
        public float Roll;
        /// <summary>The upward speed, for the rule to keep, in a game with height.</summary>
        public float Rise;
        /// <summary>Which of its kind's postures it has.</summary>
        public uint Posture;
        private uint stateSize;
        private fixed byte state[MaxStateBytes];

        /// <summary>How many bytes of its own the game keeps here. At first, none.</summary>
        public readonly int StateSize => (int)stateSize;

        /// <summary>The game's own state, such as a dash timer; null if its size differs.</summary>
        public readonly T? GetState<T>() where T : unmanaged
        {
            if (StateSize != sizeof(T))
            {
                return null;
            }
            T value;
            CopyStateTo(new Span<byte>(&value, sizeof(T)));
            return value;
        }

        /// <summary>Replaces the game's own state with a struct that has no padding.</summary>
        public void SetState<T>(T value) where T : unmanaged =>
            SetState(new ReadOnlySpan<byte>(&value, sizeof(T)));

        /// <summary>Copies the game's own state, which is <see cref="StateSize"/> bytes.</summary>
        public readonly void CopyStateTo(Span<byte> destination)
        {
            fixed (byte* first = state)
            {
                new ReadOnlySpan<byte>(first, MaxStateBytes).Slice(0, StateSize)
                    .CopyTo(destination);
            }
        }

        /// <summary>Replaces the game's own state.</summary>
        public void SetState(ReadOnlySpan<byte> bytes)
        {
            if (bytes.Length > MaxStateBytes)
            {
                throw new ArgumentException(
                    $"The state has {bytes.Length} bytes, and {MaxStateBytes} is the most.");
            }
            fixed (byte* first = state)
            {
                var all = new Span<byte>(first, MaxStateBytes);
                bytes.CopyTo(all);
                all.Slice(bytes.Length).Clear();
            }
            stateSize = (uint)bytes.Length;
        }
    }

    /// <summary>What a movement rule is given. It cannot outlast the rule's call.</summary>
    public readonly ref struct Move
    {
        internal unsafe Move(in NativeMove move)
        {
            Input = new ReadOnlySpan<byte>(move.Input, (int)move.InputSize);
            TickSeconds = move.TickSeconds;
            Kind = (int)move.Kind;
        }

        /// <summary>The input's bytes.</summary>
        public ReadOnlySpan<byte> Input { get; }
        /// <summary>The length of a tick.</summary>
        public float TickSeconds { get; }
        /// <summary>The index in <see cref="Client.Kinds"/> of the body or vehicle.</summary>
        public int Kind { get; }

        /// <summary>The input as a struct, or null if its size differs.</summary>
        public unsafe T? InputAs<T>() where T : unmanaged =>
            Input.Length == sizeof(T) ? MemoryMarshal.Read<T>(Input) : (T?)null;
    }
}
