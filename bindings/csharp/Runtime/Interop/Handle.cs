using System;
using System.Runtime.InteropServices;

namespace Ambit.Interop
{
    /// <summary>
    /// Owns a native object. It is destroyed once it has been disposed or collected and the last
    /// lease has ended, so disposing it from a callback or from another thread is safe.
    /// </summary>
    internal sealed class Handle : SafeHandle
    {
        private readonly string owner;
        private readonly Action<IntPtr> destroy;
        private GCHandle context;
        private volatile bool isDisposed;

        public Handle(string owner, Action<IntPtr> destroy) : base(IntPtr.Zero, ownsHandle: true)
        {
            this.owner = owner;
            this.destroy = destroy;
            Gate = new Gate(owner);
        }

        public Gate Gate { get; }

        public bool IsDisposed => isDisposed;

        public override bool IsInvalid => handle == IntPtr.Zero && !context.IsAllocated;

        /// <summary>The object that a callback is for, or null if it has been collected.</summary>
        public static T? Target<T>(IntPtr context) where T : class =>
            (T?)GCHandle.FromIntPtr(context).Target;

        /// <summary>A context for callbacks. It is weak, so the target can be collected.</summary>
        public IntPtr MakeContext(object target)
        {
            context = GCHandle.Alloc(target, GCHandleType.Weak);
            return GCHandle.ToIntPtr(context);
        }

        public void Adopt(IntPtr created) => SetHandle(created);

        public Lease Read() => Lend(Gate.Read());

        public Lease Write() => Lend(Gate.Write());

        public Lease Reenter() => Lend(Gate.Reenter());

        protected override void Dispose(bool disposing)
        {
            isDisposed = true;
            base.Dispose(disposing);
        }

        protected override bool ReleaseHandle()
        {
            destroy(handle);
            if (context.IsAllocated)
            {
                context.Free();
            }
            return true;
        }

        private Lease Lend(Gate.Pass pass)
        {
            bool isLent = false;
            try
            {
                if (isDisposed)
                {
                    throw new ObjectDisposedException(owner);
                }
                DangerousAddRef(ref isLent);
                return new Lease(this, pass, handle);
            }
            finally
            {
                if (!isLent)
                {
                    pass.Dispose();
                }
            }
        }
    }

    /// <summary>The right to use a native object, until this is disposed.</summary>
    internal readonly ref struct Lease
    {
        private readonly Handle? owner;
        private readonly Gate.Pass pass;

        public Lease(Handle owner, Gate.Pass pass, IntPtr pointer)
        {
            this.owner = owner;
            this.pass = pass;
            Pointer = pointer;
        }

        public IntPtr Pointer { get; }

        public static implicit operator IntPtr(Lease lease) => lease.Pointer;

        /// <summary>Turns this into a lease on something that the object owns.</summary>
        public Lease For(IntPtr part) => new Lease(owner!, pass, part);

        public void Dispose()
        {
            pass.Dispose();
            owner?.DangerousRelease();
        }
    }
}
