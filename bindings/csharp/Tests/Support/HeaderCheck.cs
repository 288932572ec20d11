using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;

namespace Ambit.Tests
{
    /// <summary>
    /// Writes C++ that compiles only if C# declarations agree with the C headers. C++ can compare
    /// types and count a struct's members, which C cannot.
    /// </summary>
    internal sealed class HeaderCheck
    {
        public const BindingFlags Fields =
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        // `plain` gives a C type as C# spells it: no const, a byte for a bool or a char, and an
        // untyped pointer for a handle or a function.
        private const string Preamble = @"
#include <ambit/ambit.h>
#include <type_traits>
template <class T> struct Plain { using type = T; };
template <class T> using plain = typename Plain<std::remove_cv_t<T>>::type;
template <> struct Plain<bool> { using type = uint8_t; };
template <> struct Plain<char> { using type = uint8_t; };
template <class T> concept opaque = !requires { sizeof(T); };
template <class T> struct Plain<T*> { using type = plain<T>*; };
template <opaque T> struct Plain<T*> { using type = void*; };
template <class R, class... A> struct Plain<R(A...)> { using type = plain<R>(plain<A>...); };
template <class C, class Sharp> constexpr bool same = std::is_same_v<plain<C>, Sharp>;
";

        private static readonly Dictionary<Type, string> Primitives = new Dictionary<Type, string>
        {
            [typeof(void)] = "void",
            [typeof(byte)] = "uint8_t",
            [typeof(ushort)] = "uint16_t",
            [typeof(int)] = "int32_t",
            [typeof(uint)] = "uint32_t",
            [typeof(ulong)] = "uint64_t",
            [typeof(float)] = "float",
            [typeof(double)] = "double",
            [typeof(UIntPtr)] = "size_t",
            [typeof(IntPtr)] = "void*",
        };

        private readonly StringBuilder source = new StringBuilder(Preamble);
        private readonly Func<Type, string> nameOfStruct;

        public HeaderCheck(Func<Type, string> nameOfStruct) => this.nameOfStruct = nameOfStruct;

        public static string SnakeCase(string name) =>
            Regex.Replace(name, "(?<=.)([A-Z])", "_$1").ToLowerInvariant();

        public void Struct(Type type)
        {
            string name = nameOfStruct(type);
            FieldInfo[] fields = type.GetFields(Fields);
            Require($"sizeof({name}) == {Marshal.SizeOf(type)}");
            foreach (FieldInfo field in fields)
            {
                string member = SnakeCase(field.Name);
                FixedBufferAttribute? buffer = field.GetCustomAttribute<FixedBufferAttribute>();
                string spelled = buffer != null
                    ? $"{Spell(buffer.ElementType)}[{buffer.Length}]"
                    : Spell(field.FieldType);
                Require($"offsetof({name}, {member}) == {Marshal.OffsetOf(type, field.Name)}");
                Require($"same<decltype({name}::{member}), {spelled}>");
            }
            // This finds a member that C# lacks even if it hides in the padding.
            string members = string.Join(", ", fields.Select(field => "m" + field.Name));
            source.AppendLine($"void count({name} all) {{ auto [{members}] = all; }}");
        }

        public void Function(string cType, MethodInfo method)
        {
            var parameters = method.GetParameters().Select(each => Spell(each.ParameterType));
            Require($"same<{cType}, {Spell(method.ReturnType)}({string.Join(", ", parameters)})>");
        }

        public void Require(string condition) => source.AppendLine($"static_assert({condition});");

        public (bool Succeeded, string Output) Compile()
        {
            using var folder = new TempFolder();
            return Native.Try(
                "c++", "-std=c++20", "-fsyntax-only", "-pedantic-errors",
                $"-I{Native.Package}/include", folder.Write("check.cpp", source.ToString()));
        }

        /// <summary>A type that is not blittable, such as bool, has no name in C.</summary>
        private string Spell(Type type) =>
            type.IsPointer ? Spell(type.GetElementType()!) + "*"
            : type.IsEnum ? Spell(Enum.GetUnderlyingType(type))
            : Primitives.TryGetValue(type, out string? name) ? name
            : nameOfStruct(type);
    }
}
