using Ambit.Interop;

namespace Ambit
{
    /// <summary>
    /// Applies one tick of input to <paramref name="motion"/>, exactly as the server's rule does,
    /// or returns false to refuse it. It runs again for each correction, so it must depend on its
    /// arguments alone. Of the client, it may use <see cref="Client.Slide"/>,
    /// <see cref="Client.Walk"/>, <see cref="Client.Walls"/>, <see cref="Client.Constant"/>,
    /// <see cref="Client.Server"/> and <see cref="Client.Kinds"/>.
    /// </summary>
    public delegate bool MovementRule(Client client, in Move move, ref MotionState motion);

    /// <summary>
    /// Runs once for each tick, just before the input is taken: the place to aim, to fire once and
    /// to launch. It may use anything of the client's but <see cref="Client.Update"/>.
    /// </summary>
    public delegate void InputHandler(Client client);

    /// <summary>How a client plays. A null member takes the default in brackets.</summary>
    public struct ClientOptions
    {
        /// <summary>The URL of the players' HTTP port, such as "http://127.0.0.1:7780".</summary>
        public string? Server { get; set; }
        /// <summary>From your backend, or a ticket. If null, it joins as a guest.</summary>
        public string? Token { get; set; }
        /// <summary>The player's name, of up to 64 bytes in UTF-8.</summary>
        public string? Name { get; set; }
        /// <summary>Must equal the server's ("arena", the stock game).</summary>
        public string? Game { get; set; }
        /// <summary>Must equal the server's (1).</summary>
        public uint? GameVersion { get; set; }
        /// <summary>If null, the stock game's rule for "arena", and none for another.</summary>
        public MovementRule? Movement { get; set; }
        /// <summary>Makes each tick's input. Without it, set the input in each frame.</summary>
        public InputHandler? OnInput { get; set; }
        /// <summary>Plays over a WebSocket to <see cref="Server"/>, in place of UDP.</summary>
        public bool UseWebSocket { get; set; }
        /// <summary>A PEM file of certificates to trust besides the system's.</summary>
        public string? TrustedCertificates { get; set; }
        /// <summary>Whether it reconnects by itself when the link fails (true).</summary>
        public bool? Resume { get; set; }

        internal readonly unsafe ClientDef ToDef(Scratch scratch)
        {
            ClientDef def;
            Native.ambit_default_client_def(&def, (nuint)sizeof(ClientDef)).Check();
            def.Server = scratch.Text(Server);
            def.Token = scratch.Text(Token);
            def.Name = scratch.Text(Name);
            def.Game = Game != null ? scratch.Text(Game) : def.Game;
            def.GameVersion = GameVersion ?? def.GameVersion;
            def.UseWebsocket = UseWebSocket.ToByte();
            def.TrustedCertificates = scratch.Text(TrustedCertificates);
            def.Resume = Resume?.ToByte() ?? def.Resume;
            return def;
        }
    }
}
