namespace Ambit
{
    /// <summary>The health of one client's connection.</summary>
    public struct LinkReport
    {
        /// <summary>The client's observer.</summary>
        public ulong Observer;
        /// <summary>The round trip, in milliseconds.</summary>
        public float RttMs;
        /// <summary>The share of packets that are lost, from 0 to 1.</summary>
        public float Loss;
        /// <summary>How much it is being sent.</summary>
        public uint BytesPerSecond;
        /// <summary>How many updates a budget has held back since the last report.</summary>
        public uint Starved;
    }

    /// <summary>Why a client lacks an entity that is in its set.</summary>
    public enum Holdup : byte
    {
        /// <summary>It was sent, and has not been acknowledged.</summary>
        Unacknowledged = 0,
        /// <summary>A bandwidth budget has held it back.</summary>
        Budget = 1,
    }

    /// <summary>Why a client is being shown nothing new at all.</summary>
    public enum Outage : byte
    {
        /// <summary>Nothing is being heard from it.</summary>
        Silent = 0,
        /// <summary>Its connection has ended, and it may yet resume.</summary>
        Disconnected = 1,
        /// <summary>It is loading a map.</summary>
        Loading = 2,
    }
}
