using System;
using System.Runtime.InteropServices;
using System.Threading;
using Ambit.Interop;

namespace Ambit
{
    /// <summary>
    /// Hands the parts of a step to the user's job system. A faulty one may return or throw while
    /// parts are running or queued, and the native step is gone soon after. So this waits for those
    /// that are running and ignores the rest, which the library then runs itself.
    /// </summary>
    internal sealed class StepTasks
    {
        private readonly TaskRunner runner;
        private readonly Action<int> runPart;
        private IntPtr taskAddress;
        private TaskFn? task;
        private IntPtr step;
        private int running;

        public StepTasks(TaskRunner runner)
        {
            this.runner = runner;
            runPart = RunPart;
        }

        public void Run(IntPtr nativeTask, IntPtr nativeStep, uint count)
        {
            if (nativeTask != taskAddress)
            {
                task = Marshal.GetDelegateForFunctionPointer<TaskFn>(nativeTask);
                taskAddress = nativeTask;
            }
            Interlocked.Exchange(ref step, nativeStep);
            try
            {
                runner((int)count, runPart);
            }
            finally
            {
                Interlocked.Exchange(ref step, IntPtr.Zero);
                var wait = default(SpinWait);
                while (Volatile.Read(ref running) > 0)
                {
                    wait.SpinOnce();
                }
            }
        }

        private void RunPart(int part)
        {
            Interlocked.Increment(ref running);
            try
            {
                IntPtr current = Volatile.Read(ref step);
                if (current != IntPtr.Zero)
                {
                    task!(current, (uint)part);
                }
            }
            finally
            {
                Interlocked.Decrement(ref running);
            }
        }
    }
}
