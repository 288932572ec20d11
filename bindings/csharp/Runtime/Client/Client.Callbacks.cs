using System;
using System.Runtime.InteropServices;
using Ambit.Interop;

namespace Ambit
{
    public sealed unsafe partial class Client
    {
        // Native code holds pointers to these, so they must never be collected.
        private static readonly MoveFn MoveEntry = OnMove;
        private static readonly InputFn InputEntry = OnInput;

        private readonly MovementRule? movement;
        private readonly InputHandler? onInput;

        /// <summary>
        /// A callback sets aside an earlier exception while it runs. Otherwise its own calls on the
        /// client would rethrow that one, which belongs to the call that ran the callback.
        /// </summary>
        private Fault fault;

        /// <summary>Null while the client is destroyed, which may read a last packet.</summary>
        private static Client? LiveClient(IntPtr context) =>
            Handle.Target<Client>(context) is { handle: { IsDisposed: false } } live ? live : null;

        [MonoPInvokeCallback(typeof(MoveFn))]
        private static byte OnMove(IntPtr context, IntPtr _, NativeMove* move, MotionState* motion)
        {
            if (LiveClient(context) is not Client client)
            {
                return 0;
            }
            Exception? first = client.fault.Take();
            try
            {
                return client.movement!(client, new Move(*move), ref *motion).ToByte();
            }
            catch (Exception thrown)
            {
                first ??= thrown;
                return 0;
            }
            finally
            {
                client.fault.Keep(first);
            }
        }

        [MonoPInvokeCallback(typeof(InputFn))]
        private static void OnInput(IntPtr context, IntPtr _)
        {
            if (LiveClient(context) is not Client client)
            {
                return;
            }
            Exception? first = client.fault.Take();
            try
            {
                client.onInput!(client);
            }
            catch (Exception thrown)
            {
                first ??= thrown;
            }
            client.fault.Keep(first);
        }

        private void SetCallbacks(ref ClientDef def)
        {
            def.Context = handle.MakeContext(this);
            if (movement != null)
            {
                def.Move = Marshal.GetFunctionPointerForDelegate(MoveEntry);
            }
            if (onInput != null)
            {
                def.OnInput = Marshal.GetFunctionPointerForDelegate(InputEntry);
            }
        }

        /// <summary>Ends a native call. A callback's exception comes before a failure.</summary>
        private void Finish(Status status)
        {
            fault.Rethrow();
            status.Check();
        }
    }
}
