using System;
using System.Linq;
using System.Reflection;
using System.Threading;
using UnityEngine;

namespace Ambit.Tests
{
    internal static class UnitySampleTests
    {
        public static void ItMovesAPlayerOnTheStandIn()
        {
            const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;
            using var server = new Server("ambit-server", "world.size=5000");
            var script = new AmbitSamples.StockPlayer();
            void Call(string name) =>
                script.GetType().GetMethod(name, Private)!.Invoke(script, null);
            void UpdateUntil(Func<bool> holds) => Playing.Until(() =>
            {
                Thread.Sleep(Playing.Frame);
                Call("Update");
                return holds();
            });
            script.GetType().GetField("server", Private)!.SetValue(script, server.Url);
            (Input.Axes["Horizontal"], Input.Axes["Vertical"]) = (0, 0);
            Call("OnEnable");
            UpdateUntil(() => Camera.main.transform.LookedAt != null);

            Transform player = Camera.main.transform.LookedAt!;
            Vector3 start = player.position;
            Input.Axes["Horizontal"] = 1;
            UpdateUntil(() => player.position.x > start.x + 1);
            Expect.Near(start.z, player.position.z, 0.01);
            Expect.Near(Math.Sqrt(0.5), player.rotation.y, 0.01);
            Expect.Equal("player", GameObject.Scene.Single().name);
            Call("OnDisable");
            Expect.Equal(0, GameObject.Scene.Count);
        }
    }
}
