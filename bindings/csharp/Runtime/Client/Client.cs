using System;
using Ambit.Interop;
using static Ambit.Interop.Native;

namespace Ambit
{
    /// <summary>
    /// One connection to an Ambit server, with its socket and its clock. In each frame: set the
    /// input, update, read the events, and draw. Use it from one thread at a time. Callbacks run
    /// only within your calls. Entity ids start at 1, so 0 means none.
    /// </summary>
    public sealed unsafe partial class Client : IDisposable
    {
        /// <summary>The most bytes that an input may have.</summary>
        public const int MaxInputBytes = 64;

        private readonly Handle handle = new Handle(nameof(Client), ambit_client_destroy);
        private readonly ByteStore store = new ByteStore();
        private readonly ResultBuffer<ClientEvent> eventBuffer = new ResultBuffer<ClientEvent>();
        private readonly ResultBuffer<Drawn> drawnBuffer = new ResultBuffer<Drawn>();
        private Memory<ClientEvent> events;

        /// <summary>
        /// Starts to connect, and does not wait. If the server cannot be reached, the client later
        /// ends.
        /// </summary>
        public Client(in ClientOptions options)
        {
            movement = options.Movement;
            onInput = options.OnInput;
            Walls = new ClientWalls(this);

            using Scratch scratch = Scratch.Open();
            ClientDef def = options.ToDef(scratch);
            SetCallbacks(ref def);
            IntPtr created;
            ambit_client_create(&def, &created).Check();
            handle.Adopt(created);
        }

        /// <summary>What the last update returned. The span lasts until the next.</summary>
        public Span<ClientEvent> Events => events.Span;

        /// <summary>The type under which a C++ game sends a Protobuf message.</summary>
        /// <param name="fullName">Such as "island.Chat".</param>
        public static uint MessageTypeOf(string fullName)
        {
            using Scratch scratch = Scratch.Open();
            uint type;
            ambit_message_type(scratch.Text(fullName), &type).Check();
            return type;
        }

        /// <summary>
        /// Tells the server at once, and closes the socket. To have your last messages delivered,
        /// call <see cref="Disconnect"/> first.
        /// </summary>
        public void Dispose() => handle.Dispose();

        /// <summary>Ends the connection. Update until it has ended: a second at most.</summary>
        public void Disconnect()
        {
            using Lease client = handle.Reenter();
            Finish(ambit_client_disconnect(client));
        }

        /// <summary>Sets what is sent in each tick from now on, as a struct's bytes.</summary>
        public void SetInput<T>(T input) where T : unmanaged =>
            SetInput(new ReadOnlySpan<byte>(&input, sizeof(T)));

        /// <summary>Sets what is sent in each tick from now on.</summary>
        public void SetInput(ReadOnlySpan<byte> input)
        {
            using Lease client = handle.Reenter();
            fixed (byte* first = input.Portable())
            {
                Finish(ambit_client_set_input(client, first, (nuint)input.Length));
            }
        }

        /// <summary>
        /// Receives, makes the inputs that are due, and sends. It returns all that has happened
        /// since the last update, in order, in a span that lasts until the next. The client's other
        /// members show how things stand after all of it.
        /// </summary>
        /// <param name="wait">The longest to sleep first, if idle. In an engine, zero.</param>
        /// <remarks>
        /// If a callback throws, the update still finishes, the first exception is rethrown, and
        /// <see cref="Events"/> holds the result.
        /// </remarks>
        public Span<ClientEvent> Update(TimeSpan wait = default)
        {
            using Lease client = handle.Write();
            NativeEvent* native = null;
            nuint count = 0;
            Status status = ambit_client_update(client, wait.TotalSeconds, &native, &count);

            store.Clear();
            ClientEvent[] room = eventBuffer.Reserve(checked((int)count));
            for (int index = 0; index < (int)count; ++index)
            {
                room[index] = new ClientEvent(native[index], store);
            }
            events = room.AsMemory(0, (int)count);
            Finish(status);
            return events.Span;
        }

        /// <summary>
        /// Where to draw each entity. The client's own entity, vehicle and projectiles are where it
        /// predicts them, and the rest are at <see cref="Moment"/>. That is in the past, so an
        /// entity starts to be drawn a little after its enter, and goes on a little after its
        /// leave. The span lasts until the next draw, which may be one in your input handler.
        /// </summary>
        public Span<Drawn> Draw()
        {
            using Lease client = handle.Reenter();
            Drawn* first;
            nuint count;
            Finish(ambit_client_draw(client, &first, &count));
            return drawnBuffer.Keep(new ReadOnlySpan<Drawn>(first, (int)count)).Span;
        }

        /// <summary>
        /// Queues a reliable message of up to 64 KiB. It throws if the client is not in play, or
        /// half a megabyte is already queued.
        /// </summary>
        public void Send(uint type, ReadOnlySpan<byte> data)
        {
            using Lease client = handle.Reenter();
            fixed (byte* first = data.Portable())
            {
                Finish(ambit_client_send(client, type, first, (nuint)data.Length));
            }
        }

        /// <summary>
        /// Sends a request, in order with the messages, and returns its number. One reply or
        /// no-reply event with that number follows.
        /// </summary>
        public ulong Request(uint type, ReadOnlySpan<byte> data, TimeSpan timeout)
        {
            using Lease client = handle.Reenter();
            ulong request;
            fixed (byte* first = data.Portable())
            {
                Finish(ambit_client_request(
                    client, type, first, (nuint)data.Length, timeout.TotalSeconds, &request));
            }
            return request;
        }
    }
}
