// A client with a movement rule of its own. Start ctf-server, and give this its URL.

using System;
using Ambit;
using OwnMovement;

var runner = new Runner();
using var client = new Client(new ClientOptions
{
    Server = args.Length > 0 ? args[0] : "http://127.0.0.1:7780",
    Game = "capture-the-flag",
    Movement = Rules.MovePlayer,
    OnInput = runner.MakeInput,
});

while (client.Phase != ClientPhase.Ended)
{
    foreach (ClientEvent news in client.Update(TimeSpan.FromSeconds(0.1)))
    {
        if (news.Type == ClientEventType.Enter)
        {
            Console.WriteLine($"{client.Kinds[news.Kind].Name} {news.Entity} comes into view");
        }
    }
}

Console.WriteLine($"{client.EndReason}: {client.EndText}");
Console.WriteLine(
    $"{runner.Inputs} inputs, {runner.Dashes} dashes, {runner.WallTouches} ticks at a wall, " +
    $"{runner.Corrections} corrections");
return client.EndReason == "left" && runner.Corrections == 0 ? 0 : 1;
