using System;
using System.Runtime.InteropServices;
using Ambit.Interop;

namespace Ambit
{
    public sealed partial class Interest
    {
        // Native code holds pointers to these, so they must never be collected.
        private static readonly FilterFn FilterEntry = OnFilter;
        private static readonly RunTasksFn RunTasksEntry = OnRunTasks;

        /// <summary>Many threads may explain at once, and each gets its own exception.</summary>
        [ThreadStatic]
        private static Fault explainFault;

        private readonly InterestFilter? filter;
        private readonly StepTasks? tasks;
        private Fault stepFault;
        private bool isStepping;

        private void SetCallbacks(ref InterestDef def)
        {
            def.Context = handle.MakeContext(this);
            if (filter != null)
            {
                def.Filter = Marshal.GetFunctionPointerForDelegate(FilterEntry);
            }
            if (tasks != null)
            {
                def.RunTasks = Marshal.GetFunctionPointerForDelegate(RunTasksEntry);
            }
        }

        [MonoPInvokeCallback(typeof(FilterFn))]
        private static byte OnFilter(IntPtr context, ulong observer, ulong entity)
        {
            Interest interest = Handle.Target<Interest>(context)!;
            try
            {
                return interest.filter!(observer, entity).ToByte();
            }
            catch (Exception thrown)
            {
                (interest.isStepping ? ref interest.stepFault : ref explainFault).Keep(thrown);
                return 0;
            }
        }

        [MonoPInvokeCallback(typeof(RunTasksFn))]
        private static void OnRunTasks(IntPtr context, IntPtr task, IntPtr step, uint count)
        {
            Interest interest = Handle.Target<Interest>(context)!;
            try
            {
                interest.tasks!.Run(task, step, count);
            }
            catch (Exception thrown)
            {
                interest.stepFault.Keep(thrown);
            }
        }
    }
}
