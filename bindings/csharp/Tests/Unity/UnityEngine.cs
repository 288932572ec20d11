// The little of UnityEngine that the package and its sample use, so that they can be compiled and
// run without the editor. It shows nothing about how Unity itself behaves.

using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 operator +(Vector3 a, Vector3 b) =>
            new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) =>
            (this.x, this.y, this.z, this.w) = (x, y, z, w);
    }

    public enum PrimitiveType
    {
        Sphere,
        Capsule,
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeFieldAttribute : Attribute { }

    public class Object
    {
        public string name { get; set; } = "";

        public static void Destroy(Object target) => GameObject.Scene.Remove(target);
    }

    public sealed class GameObject : Object
    {
        public GameObject() => transform = new Transform { gameObject = this };

        public Transform transform { get; }

        internal static List<Object> Scene { get; } = new List<Object>();

        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var made = new GameObject { name = type.ToString() };
            Scene.Add(made);
            return made;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; } = null!;
        public Transform transform => gameObject.transform;
    }

    public class MonoBehaviour : Component { }

    public sealed class Transform : Component
    {
        public Vector3 position { get; set; }
        public Quaternion rotation { get; set; }

        internal Transform? LookedAt { get; private set; }

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) =>
            (this.position, this.rotation) = (position, rotation);

        public void LookAt(Transform target) => LookedAt = target;
    }

    public sealed class Camera : Component
    {
        public static Camera main { get; } = new Camera { gameObject = new GameObject() };
    }

    public static class Input
    {
        internal static Dictionary<string, float> Axes { get; } = new Dictionary<string, float>();

        public static float GetAxisRaw(string axisName) => Axes[axisName];
    }

    public static class Application
    {
        public static bool runInBackground { get; set; }
    }

    public static class Debug
    {
        public static void LogWarning(object message) => Console.Error.WriteLine(message);
    }
}
