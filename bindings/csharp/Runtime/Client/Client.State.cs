using System;
using Ambit.Interop;

namespace Ambit
{
    public sealed unsafe partial class Client
    {
        private CachedText map, endReason, endText, ticket;

        /// <summary>Where it is in its life.</summary>
        public ClientPhase Phase => State().Phase;
        /// <summary>The space that it is in.</summary>
        public uint Space => State().Space;
        /// <summary>That space's bounds.</summary>
        public Box2 Bounds => State().Bounds;
        /// <summary>The entity that it controls, or 0.</summary>
        public ulong Entity => State().Entity;
        /// <summary>What that entity rides on, or 0.</summary>
        public ulong Carrier => State().Carrier;
        /// <summary>What its inputs move in place of that entity, or 0.</summary>
        public ulong Vehicle => State().Vehicle;
        /// <summary>Its own entity after all its inputs so far.</summary>
        public MotionState Predicted => State().Predicted;
        /// <summary>The newest tick from the server.</summary>
        public ulong NewestTick => State().NewestTick;
        /// <summary>The time, in ticks, at which other entities are drawn.</summary>
        public double Moment => State().Moment;
        /// <summary>The number of the input being made, or else of the last one.</summary>
        public ulong InputNumber => State().InputNumber;
        /// <summary>How many inputs the movement rule has refused on this connection.</summary>
        public ulong RefusedInputs => State().RefusedInputs;
        /// <summary>How long a packet takes to reach the server and be answered.</summary>
        public TimeSpan RoundTrip => Seconds(State().RoundTripS);
        /// <summary>How far in the past other entities are drawn.</summary>
        public TimeSpan ViewDelay => Seconds(State().ViewDelayS);
        /// <summary>Whether nothing has been heard for a second.</summary>
        public bool IsLinkDown => State().IsLinkDown != 0;
        /// <summary>Whether the server has more to send it than its bandwidth allows.</summary>
        public bool IsShortOfBudget => State().IsShortOfBudget != 0;
        /// <summary>Whether the game has replaced its view, so the radii do not apply.</summary>
        public bool HasCustomViews => State().HasCustomViews != 0;
        /// <summary>The number of the cluster's node that it is on; 0 on a lone server.</summary>
        public uint Node => State().Node;
        /// <summary>How often it has been handed to another node, which raises no event.</summary>
        public ulong Handoffs => State().Handoffs;

        /// <summary>The name of its space's map.</summary>
        public string Map
        {
            get
            {
                using Lease client = handle.Reenter();
                return map.Read(State(client).Map);
            }
        }

        /// <summary>Why it ended, as a code such as "kicked". Until then, empty.</summary>
        public string EndReason
        {
            get
            {
                using Lease client = handle.Reenter();
                return endReason.Read(State(client).EndReason);
            }
        }

        /// <summary>Why it ended, as a message for the player.</summary>
        public string EndText
        {
            get
            {
                using Lease client = handle.Reenter();
                return endText.Read(State(client).EndText);
            }
        }

        /// <summary>A secret token, with which a new client takes over the entity.</summary>
        public string Ticket
        {
            get
            {
                using Lease client = handle.Reenter();
                return ticket.Read(State(client).Ticket);
            }
        }

        /// <summary>Mono's <see cref="TimeSpan.FromSeconds"/> rounds to a millisecond.</summary>
        private static TimeSpan Seconds(double seconds) =>
            new TimeSpan((long)(seconds * TimeSpan.TicksPerSecond));

        /// <summary>Its text is valid only while the lease is held.</summary>
        private static NativeClientState State(IntPtr client)
        {
            NativeClientState state;
            Native.ambit_client_get_state(client, &state, (nuint)sizeof(NativeClientState)).Check();
            return state;
        }

        private NativeClientState State()
        {
            using Lease client = handle.Reenter();
            return State(client);
        }
    }
}
