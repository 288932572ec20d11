using System;
using Ambit.Interop;
using static Ambit.Interop.Native;

namespace Ambit
{
    /// <summary>The walls of every space. Queries may run on many threads at once.</summary>
    public sealed unsafe class Walls : ReadOnlyWalls, IDisposable
    {
        private readonly Handle handle = new Handle(nameof(Walls), ambit_walls_destroy);

        /// <summary>Starts with no walls.</summary>
        public Walls()
        {
            IntPtr created;
            ambit_walls_create(&created).Check();
            handle.Adopt(created);
        }

        internal Gate Gate => handle.Gate;

        /// <summary>Frees the native walls, once no <see cref="Interest"/> uses them.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>Adds a wall, under an id of your choice.</summary>
        public void Add(ulong id, in Wall wall)
        {
            using Lease walls = handle.Write();
            using Scratch scratch = Scratch.Open();
            WallDef def = wall.ToDef(scratch);
            ambit_walls_add(walls, id, &def).Check();
        }

        /// <summary>Removes a wall.</summary>
        public void Remove(ulong id)
        {
            using Lease walls = handle.Write();
            ambit_walls_remove(walls, id).Check();
        }

        /// <summary>Gives a space the walls of another besides its own, with no copy.</summary>
        public void Share(uint space, uint source)
        {
            using Lease walls = handle.Write();
            ambit_walls_share(walls, space, source).Check();
        }

        /// <summary>Leaves a space with only its own walls.</summary>
        public void Unshare(uint space)
        {
            using Lease walls = handle.Write();
            ambit_walls_unshare(walls, space).Check();
        }

        internal override Lease Read() => handle.Read();
    }
}
