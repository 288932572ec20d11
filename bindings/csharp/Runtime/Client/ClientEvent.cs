using Ambit.Interop;

namespace Ambit
{
    /// <summary>Where a client is in its life.</summary>
    public enum ClientPhase : uint
    {
        /// <summary>It is getting a token or shaking hands.</summary>
        Connecting = 0,
        /// <summary>It is receiving the world.</summary>
        Loading = 1,
        /// <summary>It is in play.</summary>
        Playing = 2,
        /// <summary>It is over, and <see cref="Client.EndReason"/> says why.</summary>
        Ended = 3,
    }

    /// <summary>What an event tells. Skip a type that you do not know: more may be added.</summary>
    public enum ClientEventType : uint
    {
        /// <summary>An entity came into view with its properties. Its entries follow.</summary>
        Enter = 0,
        /// <summary>An entity went out of view.</summary>
        Leave = 1,
        /// <summary>An entity left because it is gone from the world.</summary>
        Destroy = 2,
        /// <summary>A property went from the old value to the new.</summary>
        Property = 3,
        /// <summary>A collection has a new entry.</summary>
        EntryAdded = 4,
        /// <summary>An entry went from the old value to the new.</summary>
        EntryChanged = 5,
        /// <summary>A collection has lost an entry.</summary>
        EntryErased = 6,
        /// <summary>The game sent a message, perhaps about an entity.</summary>
        Message = 7,
        /// <summary>The game answered a request.</summary>
        Reply = 8,
        /// <summary>A request got no answer. The value's text says why, for the player.</summary>
        NoReply = 9,
        /// <summary>Nothing has been heard for a second.</summary>
        LinkDown = 10,
        /// <summary>The same connection is heard again, and nothing was lost.</summary>
        LinkUp = 11,
        /// <summary>
        /// It is in play on a new connection. Its entities have left and are entering again, and
        /// messages that were under way may be lost.
        /// </summary>
        Resumed = 12,
        /// <summary>The client is in a new phase.</summary>
        Phase = 13,
    }

    /// <summary>Why a request got no answer.</summary>
    public enum RequestFailure : uint
    {
        /// <summary>The game refused it.</summary>
        Rejected = 1,
        /// <summary>Its time ran out. The server may or may not have acted on it.</summary>
        TimedOut = 2,
        /// <summary>The link failed. The server may or may not have acted on it.</summary>
        LinkLost = 3,
        /// <summary>It was never sent.</summary>
        NotSent = 4,
    }

    /// <summary>Something that happened to a client. What its type lacks is zero or null.</summary>
    public readonly struct ClientEvent
    {
        private readonly uint code;

        internal ClientEvent(in NativeEvent native, ByteStore store)
        {
            code = native.Code;
            Type = native.Type;
            Entity = native.Entity;
            Kind = (int)native.Kind;
            Request = native.Request;
            Value = new PropertyValue(native.Value, store);
            OldValue = new PropertyValue(native.OldValue, store);
            Key = new EntryKey(native.Key, store);
        }

        /// <summary>What it tells.</summary>
        public ClientEventType Type { get; }
        /// <summary>The entity that it is about, or 0.</summary>
        public ulong Entity { get; }
        /// <summary>The index of that entity's kind in <see cref="Client.Kinds"/>.</summary>
        public int Kind { get; }
        /// <summary>The number that <see cref="Client.Request"/> gave.</summary>
        public ulong Request { get; }
        /// <summary>The new value, or the body of a message or a reply.</summary>
        public PropertyValue Value { get; }
        /// <summary>What the property or the entry held before.</summary>
        public PropertyValue OldValue { get; }
        /// <summary>Which entry it is about.</summary>
        public EntryKey Key { get; }

        /// <summary>The index in <see cref="EntityKind.Properties"/> of what changed.</summary>
        public int? Property =>
            Type is >= ClientEventType.Property and <= ClientEventType.EntryErased
                ? (int)code
                : (int?)null;

        /// <summary>The game's type for a message or a reply.</summary>
        public uint? MessageType =>
            Type is ClientEventType.Message or ClientEventType.Reply ? code : (uint?)null;

        /// <summary>Why the request got no answer.</summary>
        public RequestFailure? Failure =>
            Type == ClientEventType.NoReply ? (RequestFailure)code : (RequestFailure?)null;

        /// <summary>The phase that the client has come to.</summary>
        public ClientPhase? Phase =>
            Type == ClientEventType.Phase ? (ClientPhase)code : (ClientPhase?)null;
    }
}
