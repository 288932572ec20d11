using System;
using System.Diagnostics;

namespace Ambit.Tests
{
    internal static class Playing
    {
        public static readonly TimeSpan Frame = TimeSpan.FromMilliseconds(10);

        /// <summary>Repeats a frame until it returns true. The limit only ends a hang.</summary>
        public static void Until(Func<bool> frame)
        {
            var clock = Stopwatch.StartNew();
            while (!frame())
            {
                Expect.True(clock.Elapsed.TotalSeconds < 30, "it never happened");
            }
        }

        public static void UpdateUntil(this Client client, Func<bool> holds) => Until(() =>
        {
            client.Update(Frame);
            return holds();
        });

        public static ClientEvent Await(this Client client, Predicate<ClientEvent> isWanted)
        {
            client.UpdateUntil(() => Array.Exists(client.Events.ToArray(), isWanted));
            return Array.Find(client.Events.ToArray(), isWanted);
        }

        public static Client Join(this Server server, ClientOptions options = default)
        {
            options.Server = server.Url;
            var client = new Client(options);
            client.UpdateUntil(() =>
            {
                Expect.True(client.Phase != ClientPhase.Ended, client.EndText);
                return client.Phase == ClientPhase.Playing && client.KindOf(client.Entity) != null;
            });
            return client;
        }
    }
}
