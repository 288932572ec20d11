using System;
using System.Collections.Generic;
using Ambit.Interop;

namespace Ambit
{
    /// <summary>What else a token says. A null member takes the default in brackets.</summary>
    public struct TokenOptions
    {
        /// <summary>How many seconds the token is good for (60).</summary>
        public uint? LifetimeSeconds { get; set; }
        /// <summary>Must equal the server's <c>net.timeout_s</c> (5).</summary>
        public int? TimeoutSeconds { get; set; }
        /// <summary>Up to 256 bytes for the game, which the client cannot read or change.</summary>
        public ReadOnlyMemory<byte> UserData { get; set; }
    }

    /// <summary>Mints tokens, for a game's backend. Never ship the key in a client.</summary>
    public static unsafe class Token
    {
        internal const int Capacity = 2733;

        /// <summary>
        /// A token in base64, which lets one client connect once. It holds encryption keys, so send
        /// it to that client over HTTPS and keep it out of logs.
        /// </summary>
        /// <param name="key">The text of the server's key file: 32 bytes in hex or base64.</param>
        /// <param name="clientId">The player's account, below 2^63.</param>
        /// <param name="addresses">The server's public UDP addresses, in the order to try.</param>
        /// <param name="options">The lifetime and the game's own data.</param>
        public static string Mint(
            string key, ulong clientId, IReadOnlyList<string> addresses,
            in TokenOptions options = default)
        {
            using Scratch scratch = Scratch.Open();
            TokenDef def;
            Native.ambit_default_token_def(&def, (nuint)sizeof(TokenDef)).Check();
            def.Key = scratch.Text(key);
            def.ClientId = clientId;
            def.Addresses = scratch.Texts(addresses, out def.AddressCount);
            def.LifetimeS = options.LifetimeSeconds ?? def.LifetimeS;
            def.TimeoutS = options.TimeoutSeconds ?? def.TimeoutS;
            def.UserData = scratch.Copy(options.UserData.Span, out def.UserDataSize);
            byte* token = stackalloc byte[Capacity];
            Native.ambit_mint_token(&def, token, Capacity).Check();
            return Utf8.Decode(token);
        }
    }
}
