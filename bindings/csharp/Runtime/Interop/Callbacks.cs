using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Ambit.Interop
{
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    internal delegate byte FilterFn(IntPtr context, ulong observer, ulong entity);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    internal delegate void TaskFn(IntPtr step, uint part);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    internal delegate void RunTasksFn(IntPtr context, IntPtr task, IntPtr step, uint count);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    internal unsafe delegate byte MoveFn(
        IntPtr context, IntPtr client, NativeMove* move, MotionState* motion);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    internal delegate void InputFn(IntPtr context, IntPtr client);

    /// <summary>
    /// Has IL2CPP compile a native entry point for a static method. IL2CPP goes by the attribute's
    /// name, so declaring it here spares the library a reference to UnityEngine.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => DelegateType = type;

        public Type DelegateType { get; }
    }

    /// <summary>
    /// The first exception that callbacks threw during a native call. It must not unwind through
    /// native frames, so it waits here until the call has returned.
    /// </summary>
    internal struct Fault
    {
        private Exception? first;

        public void Keep(Exception? thrown) => Interlocked.CompareExchange(ref first, thrown, null);

        public Exception? Take()
        {
            Exception? taken = first;
            first = null;
            return taken;
        }

        public void Rethrow()
        {
            if (Take() is Exception thrown)
            {
                ExceptionDispatchInfo.Capture(thrown).Throw();
            }
        }
    }
}
