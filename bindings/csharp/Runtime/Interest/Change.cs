using System.Runtime.InteropServices;
using Ambit.Interop;

namespace Ambit
{
    /// <summary>The rule that put an entity in a set or kept it out. More may be added.</summary>
    public enum Reason : byte
    {
        /// <summary>A view holds it.</summary>
        InRange = 0,
        /// <summary>A view holds it, and no wall hides it.</summary>
        InSight = 1,
        /// <summary>The observer is in its <see cref="EntityRules.AlwaysFor"/>.</summary>
        Always = 2,
        /// <summary>It goes with its parent.</summary>
        WithParent = 3,
        /// <summary>It is the observer's own.</summary>
        Self = 4,
        /// <summary>They are in different spaces.</summary>
        OtherSpace = 5,
        /// <summary>They share no layer.</summary>
        OtherLayer = 6,
        /// <summary>The observer is not in its <see cref="EntityRules.OnlyFor"/>.</summary>
        Hidden = 7,
        /// <summary>The filter refused the pair.</summary>
        Filtered = 8,
        /// <summary>No view holds it.</summary>
        OutOfRange = 9,
        /// <summary>Walls hide it from every view that holds it.</summary>
        Occluded = 10,
        /// <summary>The set is full of nearer entities.</summary>
        CrowdedOut = 11,
        /// <summary>The entity was removed.</summary>
        Destroyed = 12,
        /// <summary>The observer was removed.</summary>
        ObserverRemoved = 13,
    }

    /// <summary>Spells reasons.</summary>
    public static class Reasons
    {
        private static readonly string?[] Names = new string?[byte.MaxValue + 1];

        /// <summary>The reason as the interest log spells it, such as "in_range".</summary>
        public static unsafe string LogName(this Reason reason) =>
            Names[(byte)reason] ??= Utf8.Decode(Native.ambit_reason_name(reason));
    }

    /// <summary>An entity entered or left an observer's set.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Change
    {
        /// <summary>Whose set changed.</summary>
        public readonly ulong Observer;
        /// <summary>What entered or left it.</summary>
        public readonly ulong Entity;
        /// <summary>From the nearest viewpoint; infinite with none, or after a removal.</summary>
        public readonly float Distance;
        private readonly byte entered;
        /// <summary>The rule that decided it.</summary>
        public readonly Reason Reason;

        /// <summary>True for an enter, and false for a leave.</summary>
        public bool Entered => entered != 0;
    }

    /// <summary>Why an entity is in or out of an observer's set.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Explanation
    {
        /// <summary>From the nearest viewpoint.</summary>
        public readonly float Distance;
        /// <summary>The radius that applies there.</summary>
        public readonly float Radius;
        private readonly byte visible;
        /// <summary>The rule that decides it.</summary>
        public readonly Reason Reason;

        /// <summary>Whether that rule puts it in the set.</summary>
        public bool Visible => visible != 0;
    }
}
