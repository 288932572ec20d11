using System;
using Ambit.Interop;

namespace Ambit
{
    /// <summary>The distances at which an entity enters a set and leaves it.</summary>
    [Serializable]
    public struct Radii
    {
        /// <summary>An entity enters at this distance or less.</summary>
        public float Enter;
        /// <summary>It leaves beyond this one, which is no smaller.</summary>
        public float Leave;

        /// <summary>Makes one from its members.</summary>
        public Radii(float enter, float leave) => (Enter, Leave) = (enter, leave);
    }

    /// <summary>A set of observers, relative to an entity. Each includes those before it.</summary>
    public enum Audience : byte
    {
        /// <summary>No observer.</summary>
        Nobody = 0,
        /// <summary>The entity's owner.</summary>
        Owner = 1,
        /// <summary>Its owner, and the observers in its group.</summary>
        Group = 2,
        /// <summary>Every observer.</summary>
        Everyone = 3,
    }

    /// <summary>Who may see an entity. A null member takes the default in brackets.</summary>
    public struct EntityRules
    {
        /// <summary>Its instance, floor or match. Only observers there see it.</summary>
        public uint Space { get; set; }
        /// <summary>A mask, of which an observer must share a bit (1).</summary>
        public uint? Layers { get; set; }
        /// <summary>The group for <see cref="Audience.Group"/>.</summary>
        public uint? Group { get; set; }
        /// <summary>The observer for <see cref="Audience.Owner"/>.</summary>
        public ulong? Owner { get; set; }
        /// <summary>A child is in every set that its parent is in.</summary>
        public ulong? Parent { get; set; }
        /// <summary>The distances at which it is seen, in place of every view's radii.</summary>
        public Radii? Range { get; set; }
        /// <summary>Who sees it at any distance (nobody).</summary>
        public Audience? AlwaysFor { get; set; }
        /// <summary>Who may see it at all (everyone).</summary>
        public Audience? OnlyFor { get; set; }

        internal readonly unsafe EntityDef ToDef()
        {
            EntityDef def;
            Native.ambit_default_entity_def(&def, (nuint)sizeof(EntityDef)).Check();
            def.Space = Space;
            def.Layers = Layers ?? def.Layers;
            def.HasGroup = Group.Unpack(ref def.Group);
            def.HasOwner = Owner.Unpack(ref def.Owner);
            def.HasParent = Parent.Unpack(ref def.Parent);
            def.HasRange = Range.Unpack(ref def.Range);
            def.AlwaysFor = AlwaysFor ?? def.AlwaysFor;
            def.OnlyFor = OnlyFor ?? def.OnlyFor;
            return def;
        }
    }
}
