using System;
using System.Linq;
using System.Text;
using System.Threading;
using Ambit.Arena;

namespace Ambit.Tests
{
    internal static class ClientTests
    {
        private static readonly TimeSpan Patience = TimeSpan.FromSeconds(20);

        public static void AClientLearnsTheGameWalksAndLeaves()
        {
            using var server = new Server("ambit-server", "world.size=100");
            using Client client = server.Join(new ClientOptions { Name = "Zoë" });
            Expect.Equal((30U, 50f), (client.Server.TickRate, client.Server.Radii.Enter));
            Expect.Equal(100, client.Bounds.Max.X - client.Bounds.Min.X);
            Expect.Equal(40, client.Constant("rifle.range"));
            Expect.True(client.TryGetConstant("health", out double health) && health == 100);
            Expect.True(!client.TryGetConstant("mana", out _));
            EntityKind kind = client.KindOf(client.Entity)!;
            Expect.Equal(("player", "name"), (kind.Name, kind.Properties[2].Name));
            Expect.Equal(PropertyType.Text, kind.Properties[2].Type);
            Expect.Equal("Zoë", client.ValueOf(client.Entity, "name")?.GetText());
            Expect.Equal(null, client.ValueOf(999, "name"));
            Expect.Throws<AmbitException>(() => client.ValueOf(client.Entity, "mana"));
            Expect.Refused(Status.BadArgument, "64", () => client.SetInput(new byte[65]));

            client.SetInput(new Controls { Move = client.Bounds.Centre - Place(client), Aim = 1 });
            Vec2 start = Place(client);
            client.UpdateUntil(() => (Place(client) - start).Length > 1);
            Expect.Near(1, client.Draw()[0].Heading, 0.01);

            client.Disconnect();
            client.Await(news => news.Phase == ClientPhase.Ended);
            Expect.Equal("left", client.EndReason);
            ReadOnlyWalls walls = client.Walls;
            client.Dispose();
            Expect.Throws<ObjectDisposedException>(() => client.Update());
            Expect.Throws<ObjectDisposedException>(() => walls.Find(1));
        }

        public static void ShotsAreSeenAndTheirEventsOutlastTheClient()
        {
            using var server = new Server("ambit-server", "world.size=20");
            using Client target = server.Join(new ClientOptions { UseWebSocket = true });
            Weapon weapon = Weapon.Rifle;
            using Client shooter = server.Join(new ClientOptions
            {
                OnInput = self =>
                {
                    var controls = new Controls { Fire = self.InputNumber % 8 == 0 ? weapon : 0 };
                    controls.Aim = self.AimAt(target.Predicted.Position, controls).Heading;
                    self.SetInput(controls);
                },
            });
            ClientEvent Await(Predicate<ClientEvent> isWanted)
            {
                target.UpdateUntil(() =>
                {
                    shooter.Update();
                    return Array.Exists(target.Events.ToArray(), isWanted);
                });
                return Array.Find(target.Events.ToArray(), isWanted);
            }

            ClientEvent hurt = Await(news => news.Property == 1 && news.Entity == target.Entity);
            Expect.Equal((100, 75), (hurt.OldValue.Number, hurt.Value.Number));
            Tracer tracer = Tracer.From(Await(news => Tracer.From(news) != null))!.Value;
            Vec2 line = Place(target) - Place(shooter);
            Expect.Near(1, Vec2.Dot(Vec2.FromAngle(tracer.Heading), line.Normalised), 0.01);
            weapon = Weapon.Rocket;
            ClientEvent blast = Await(news => Explosion.From(news) != null);
            target.Dispose();
            Expect.Equal(4, Explosion.From(blast)?.Radius);
        }

        public static void ATokenLetsItsAccountInAndATicketTakesOver()
        {
            using var folder = new TempFolder();
            string key = Native.Run(Native.Program("ambit-server"), "keygen");
            using var server = new Server(
                "ambit-server", $"auth.key_file={folder.Write("key", key)}", "arena.height=true");
            string[] addresses = { server.UdpAddress };
            var options = new TokenOptions { LifetimeSeconds = 30, UserData = new byte[256] };
            using Client first = server.Join(
                new ClientOptions { Token = Token.Mint(key, 17, addresses, options) });
            Expect.Equal((17UL, true), (first.Server.ClientId, first.Server.HasHeight));
            Expect.True(first.Predict(new Controls3 { Buttons = Buttons.Jump }).Rise > 0);
            var body = new Cylinder(new Vec3(Place(first), 1), 0.5f, 2);
            Expect.True(first.Walk(body, new Vec3(0, 0, -2)).IsGrounded);

            first.UpdateUntil(() => first.Ticket.Length > 0);
            using Client second = server.Join(new ClientOptions { Token = first.Ticket });
            Expect.Equal(first.Entity, second.Entity);

            options.UserData = new byte[257];
            Expect.Refused(Status.BadArgument, "256", () => Token.Mint(key, 1, addresses, options));
            Expect.Refused(Status.BadArgument, "key", () => Token.Mint(null!, 1, addresses));
        }

        public static void AnotherVersionIsTurnedAway()
        {
            using var server = new Server("ambit-server");
            var options = new ClientOptions { Server = server.Url, GameVersion = 9 };
            using var client = new Client(options);
            Expect.Refused(Status.BadState, "welcomed", () => client.Walls.Find(1));
            client.Await(news => news.Phase == ClientPhase.Ended);
            Expect.Has("version", client.EndText);
            Expect.Refused(Status.BadArgument, "server", () => new Client(default).Dispose());
        }

        public static void MessagesRequestsCollectionsAndProjectiles()
        {
            using var server = new Server("island-server", "island.monster_share=0");
            ulong arrow = 0;
            using Client client = server.Join(new ClientOptions
            {
                Game = "island",
                OnInput = self =>
                {
                    bool fires = arrow == 0 && self.KindOf(self.Entity) != null;
                    self.SetInput(new Controls { Fire = fires ? Weapon.Rifle : Weapon.None });
                    arrow = fires ? self.Launch("arrow", heading: 0) : arrow;
                },
            });
            client.UpdateUntil(() => arrow != 0);
            Expect.Refused(Status.BadState, "on_input", () => client.Launch("arrow", 0));
            Expect.True(client.Kinds.Single(kind => kind.Name == "arrow").IsProjectile);
            Expect.True(client.Walls.Ids(new ResultBuffer<ulong>()).Length > 0);
            Expect.Has("island", client.Map);

            // Protobuf's field 1, of 2 bytes.
            uint chat = Client.MessageTypeOf("island.Chat");
            client.Send(chat, Encoding.ASCII.GetBytes("\n\u0002hi"));
            Expect.Has("hi", client.Await(news => news.MessageType == chat).Value.GetText());

            server.Command("give", $"{client.Server.ClientId}", "lantern");
            ClientEvent added = client.Await(news => news.Type == ClientEventType.EntryAdded);
            Expect.True(client.Kinds[added.Kind].Properties[added.Property!.Value].IsCollection);
            Entry entry = client.Entries(client.Entity, "inventory", new ResultBuffer<Entry>(0))[0];
            Expect.Equal((false, 0UL), (entry.Key.IsText, entry.Key.Number));
            Expect.Has("lantern", entry.Value.GetText());

            uint drop = Client.MessageTypeOf("island.DropItem");
            ulong first = client.Request(drop, default, Patience);
            Expect.Equal(ClientEventType.Reply, client.Await(news => news.Request == first).Type);
            ulong second = client.Request(drop, default, Patience);
            ClientEvent refusal = client.Await(news => news.Request == second);
            Expect.Equal(RequestFailure.Rejected, refusal.Failure);
            Expect.Equal("That slot is empty.", refusal.Value.GetText());
        }

        public static void ACallbacksExceptionComesFromTheCallThatRanIt()
        {
            using var server = new Server("ambit-server");
            Action<Client> onInput = _ => { };
            bool isRuleBroken = false;
            using Client client = server.Join(new ClientOptions
            {
                OnInput = self => onInput(self),
                Movement = (Client _, in Move _, ref MotionState _) =>
                    isRuleBroken ? throw new PlantedException() : true,
            });
            void UpdateThrows<T>() where T : Exception =>
                Expect.Throws<T>(() => client.UpdateUntil(() => false));

            onInput = _ => throw new PlantedException();
            UpdateThrows<PlantedException>();
            onInput = self => self.Update();
            UpdateThrows<InvalidOperationException>();

            isRuleBroken = true;
            Expect.Throws<PlantedException>(() => client.Predict(default(Controls)));
            bool wasDisturbed = false;
            onInput = self =>
            {
                wasDisturbed = true;
                self.SetInput(default(Controls));
                wasDisturbed = false;
            };
            // A stall makes several inputs due, so the handler runs after the rule has thrown.
            Thread.Sleep(100);
            UpdateThrows<PlantedException>();
            Expect.True(!wasDisturbed);

            isRuleBroken = false;
            onInput = self => self.Dispose();
            UpdateThrows<ObjectDisposedException>();
        }

        public static void AMotionKeepsTheGamesOwnState()
        {
            var motion = default(MotionState);
            Expect.Equal(null, motion.GetState<double>());
            motion.SetState(1.5);
            Expect.Equal((1.5, null), (motion.GetState<double>(), motion.GetState<float>()));
            Span<byte> bytes = stackalloc byte[] { 1, 2 };
            motion.SetState(bytes);
            Expect.Equal((ushort)0x201, motion.GetState<ushort>());
            Expect.Throws<ArgumentException>(() => motion.SetState(new byte[65]));
        }

        private static Vec2 Place(Client client) => client.Predicted.Position.XY;
    }
}
