#nullable enable

using System.Collections.Generic;
using Ambit;
using Ambit.Arena;
using UnityEngine;

namespace AmbitSamples
{
    /// <summary>
    /// Put this on an empty object, start ambit-server, and press Play. The arrow keys walk.
    /// </summary>
    public sealed class StockPlayer : MonoBehaviour
    {
        [SerializeField]
        private string server = "http://127.0.0.1:7780";

        private Client? client;
        private Controls controls;
        private Dictionary<ulong, Transform> shown = new Dictionary<ulong, Transform>();
        private Dictionary<ulong, Transform> stale = new Dictionary<ulong, Transform>();

        private void OnEnable()
        {
            // The server drops a client that has not updated for a few seconds.
            Application.runInBackground = true;
            client = new Client(new ClientOptions { Server = server, Name = "unity" });
        }

        private void OnDisable()
        {
            client?.Dispose();
            client = null;
            Remove(shown);
        }

        private void Update()
        {
            if (client == null)
            {
                return;
            }
            var keys = new Vector3(Input.GetAxisRaw("Horizontal"), 0, Input.GetAxisRaw("Vertical"));
            controls.Move = keys.ToPlane();
            controls.Aim = controls.Move.Length > 0 ? controls.Move.Angle : controls.Aim;
            client.SetInput(controls);

            foreach (ClientEvent news in client.Update())
            {
                if (news.Phase == ClientPhase.Ended)
                {
                    Debug.LogWarning(client.EndText);
                }
            }
            Show(client);
        }

        /// <summary>Keeps one object for each thing that is drawn, and removes the rest.</summary>
        private void Show(Client world)
        {
            (shown, stale) = (stale, shown);
            foreach (Drawn drawn in world.Draw())
            {
                if (!stale.Remove(drawn.Sprite, out Transform body))
                {
                    body = Spawn(world.Kinds[drawn.Kind]);
                }
                shown.Add(drawn.Sprite, body);
                body.SetPositionAndRotation(
                    drawn.Position.ToUnity(), Quat.FromAngles(drawn.Heading).ToUnity());
                if (drawn.Entity == world.Entity && Camera.main != null)
                {
                    Camera.main.transform.position = body.position + new Vector3(0, 25, -15);
                    Camera.main.transform.LookAt(body);
                }
            }
            Remove(stale);
        }

        private static Transform Spawn(EntityKind kind)
        {
            GameObject body = GameObject.CreatePrimitive(
                kind.Name == "rocket" ? PrimitiveType.Sphere : PrimitiveType.Capsule);
            body.name = kind.Name;
            return body.transform;
        }

        private static void Remove(Dictionary<ulong, Transform> bodies)
        {
            foreach (Transform body in bodies.Values)
            {
                // When a scene is unloaded, Unity may destroy the bodies before this object.
                if (body != null)
                {
                    Destroy(body.gameObject);
                }
            }
            bodies.Clear();
        }
    }
}
