using Ambit.Interop;

namespace Ambit
{
    /// <summary>When and where a shot is judged.</summary>
    public struct HitQuery
    {
        /// <summary>A time in ticks: 103.5 is half way from tick 103 to tick 104.</summary>
        public double Moment { get; set; }
        /// <summary>The space whose bodies it can hit.</summary>
        public uint Space { get; set; }
        /// <summary>The layers that it can hit. If null, all.</summary>
        public uint? Mask { get; set; }
        /// <summary>An entity that it cannot hit: usually the shooter.</summary>
        public ulong? Ignore { get; set; }

        internal readonly unsafe HitQueryDef ToDef()
        {
            HitQueryDef def;
            Native.ambit_default_hit_query_def(&def, (nuint)sizeof(HitQueryDef)).Check();
            def.Moment = Moment;
            def.Space = Space;
            def.Mask = Mask ?? def.Mask;
            def.HasIgnore = Ignore.Unpack(ref def.Ignore);
            return def;
        }
    }

    /// <summary>A body that a shot hit. In the plane, each z is 0.</summary>
    public readonly struct Hit
    {
        internal Hit(in NativeHit hit, string hitboxName)
        {
            Entity = hit.Entity;
            Hitbox = (int)hit.Hitbox;
            HitboxName = hitboxName;
            Point = hit.Point;
            Normal = hit.Normal;
            Distance = hit.Distance;
            Alive = hit.Alive != 0;
        }

        /// <summary>Whose body it is.</summary>
        public ulong Entity { get; }
        /// <summary>The index of the hitbox in the body's shape.</summary>
        public int Hitbox { get; }
        /// <summary>That hitbox's name.</summary>
        public string HitboxName { get; }
        /// <summary>Where it was hit.</summary>
        public Vec3 Point { get; }
        /// <summary>The direction out of the hitbox there.</summary>
        public Vec3 Normal { get; }
        /// <summary>From the shot's origin.</summary>
        public float Distance { get; }
        /// <summary>False if the body has been removed since the query's moment.</summary>
        public bool Alive { get; }
    }
}
