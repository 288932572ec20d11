using System.Collections.Generic;
using System.Runtime.InteropServices;
using Ambit.Interop;

namespace Ambit
{
    /// <summary>What a server says when it welcomes a client.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ServerInfo
    {
        /// <summary>The player's account.</summary>
        public readonly ulong ClientId;
        /// <summary>This client's id in the server's interest log.</summary>
        public readonly ulong Observer;
        /// <summary>Ticks in a second.</summary>
        public readonly uint TickRate;
        /// <summary>Snapshots in a second.</summary>
        public readonly uint SnapshotRate;
        /// <summary>How far the usual view reaches.</summary>
        public readonly Radii Radii;
        internal readonly uint KindCount;
        private readonly byte hasHeight, lineOfSight;

        /// <summary>Whether the game has height.</summary>
        public bool HasHeight => hasHeight != 0;
        /// <summary>Whether walls hide entities.</summary>
        public bool LineOfSight => lineOfSight != 0;
    }

    /// <summary>A type of entity.</summary>
    public sealed class EntityKind
    {
        internal unsafe EntityKind(in NativeKindInfo kind, IReadOnlyList<EntityProperty> properties)
        {
            Name = Utf8.Decode(kind.Name);
            Properties = properties;
            Height = kind.Height;
            EyeHeight = kind.EyeHeight;
            SolidRadius = kind.SolidRadius;
            IsProjectile = kind.IsProjectile != 0;
            Tumbles = kind.Tumbles != 0;
        }

        /// <summary>Such as "player".</summary>
        public string Name { get; }
        /// <summary>Its properties, in the order in which events number them.</summary>
        public IReadOnlyList<EntityProperty> Properties { get; }
        /// <summary>How tall it is.</summary>
        public float Height { get; }
        /// <summary>How far above its feet it looks and shoots from.</summary>
        public float EyeHeight { get; }
        /// <summary>The radius within which it blocks other bodies, or 0.</summary>
        public float SolidRadius { get; }
        /// <summary>Whether it can be launched.</summary>
        public bool IsProjectile { get; }
        /// <summary>Whether its pitch and roll turn its whole body.</summary>
        public bool Tumbles { get; }
    }

    /// <summary>What a property holds.</summary>
    public enum PropertyType : byte
    {
        /// <summary><see cref="PropertyValue.Number"/>.</summary>
        Number = 0,
        /// <summary><see cref="PropertyValue.Flag"/>.</summary>
        Flag = 1,
        /// <summary><see cref="PropertyValue.GetText"/>.</summary>
        Text = 2,
        /// <summary><see cref="PropertyValue.Bytes"/>.</summary>
        Bytes = 3,
        /// <summary><see cref="PropertyValue.Entity"/>.</summary>
        Entity = 4,
    }

    /// <summary>A value that every entity of a kind has.</summary>
    public sealed class EntityProperty
    {
        internal unsafe EntityProperty(in NativePropertyInfo property)
        {
            Name = Utf8.Decode(property.Name);
            Type = property.Type;
            IsCollection = property.IsCollection != 0;
        }

        /// <summary>Such as "health".</summary>
        public string Name { get; }
        /// <summary>What it holds, or each of its entries does.</summary>
        public PropertyType Type { get; }
        /// <summary>Whether it has entries, which <see cref="Client.Entries"/> reads.</summary>
        public bool IsCollection { get; }
    }
}
