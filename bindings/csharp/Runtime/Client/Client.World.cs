using System;
using System.Collections.Generic;
using Ambit.Interop;
using static Ambit.Interop.Native;

namespace Ambit
{
    public sealed unsafe partial class Client
    {
        private readonly ResultBuffer<NativeEntry> entryBuffer = new ResultBuffer<NativeEntry>(0);
        private IReadOnlyList<EntityKind>? kinds;

        /// <summary>
        /// What the server said of itself. Like <see cref="Kinds"/>, <see cref="Constant"/> and all
        /// that predicts, it throws until the client has been welcomed, which is before its first
        /// enter and before play.
        /// </summary>
        public ServerInfo Server
        {
            get
            {
                using Lease client = handle.Reenter();
                ServerInfo info;
                ambit_client_get_server(client, &info, (nuint)sizeof(ServerInfo)).Check();
                return info;
            }
        }

        /// <summary>The game's kinds of entity.</summary>
        public IReadOnlyList<EntityKind> Kinds
        {
            get
            {
                using Lease client = handle.Reenter();
                return kinds ??= ReadKinds(client, Server.KindCount);
            }
        }

        /// <summary>A number that the server shares, such as "rifle.range".</summary>
        public double Constant(string name)
        {
            using Lease client = handle.Reenter();
            using Scratch scratch = Scratch.Open();
            double number;
            ambit_client_constant(client, scratch.Text(name), &number).Check();
            return number;
        }

        /// <summary>The same, but false if the server has no such constant.</summary>
        public bool TryGetConstant(string name, out double number)
        {
            using Lease client = handle.Reenter();
            using Scratch scratch = Scratch.Open();
            double found = 0;
            bool isFound = ambit_client_constant(client, scratch.Text(name), &found).IsFound();
            number = found;
            return isFound;
        }

        /// <summary>Its interest set and its own entity, as last received, sorted.</summary>
        public Span<ulong> Entities(ResultBuffer<ulong> buffer)
        {
            using Lease client = handle.Reenter();
            return Calls.Fill(buffer, client.Pointer, (pointer, ids, room, count) =>
                ambit_client_entities(pointer, ids, room, count));
        }

        /// <summary>An entity's kind, or null if the client does not have the entity.</summary>
        public EntityKind? KindOf(ulong entity)
        {
            using Lease client = handle.Reenter();
            uint kind;
            return ambit_client_kind_of(client, entity, &kind).IsFound() ? Kinds[(int)kind] : null;
        }

        /// <summary>
        /// The value of a property, which is zero or empty if the client is not in its audience.
        /// It is null if the client does not have the entity, as when one is drawn after its leave.
        /// A name that the entity's kind lacks throws.
        /// </summary>
        public PropertyValue? ValueOf(ulong entity, string property)
        {
            using Lease client = handle.Reenter();
            using Scratch scratch = Scratch.Open();
            NativeValue value;
            return ambit_client_value(client, entity, scratch.Text(property), &value).IsFound()
                ? new PropertyValue(value, store)
                : (PropertyValue?)null;
        }

        /// <summary>The entries of a collection, of an entity that the client has.</summary>
        public Span<Entry> Entries(
            ulong entity, string collection, ResultBuffer<Entry> buffer)
        {
            using Lease client = handle.Reenter();
            using Scratch scratch = Scratch.Open();
            var arguments = (client.Pointer, entity, name: (IntPtr)scratch.Text(collection));
            Span<NativeEntry> native = Calls.Fill(
                entryBuffer, arguments, (of, first, room, count) => ambit_client_entries(
                    of.Pointer, of.entity, (byte*)of.name, first, room, count));
            Entry[] entries = Calls.NotNull(buffer, nameof(buffer)).Reserve(native.Length);
            for (int index = 0; index < native.Length; ++index)
            {
                entries[index] = new Entry(native[index], store);
            }
            return entries.AsSpan(0, native.Length);
        }

        private static EntityKind[] ReadKinds(IntPtr client, uint count)
        {
            var all = new EntityKind[count];
            for (uint kind = 0; kind < count; ++kind)
            {
                NativeKindInfo info;
                ambit_client_get_kind(client, kind, &info, (nuint)sizeof(NativeKindInfo)).Check();
                var properties = new EntityProperty[info.PropertyCount];
                for (uint index = 0; index < properties.Length; ++index)
                {
                    NativePropertyInfo property;
                    ambit_client_get_property(
                        client, kind, index, &property, (nuint)sizeof(NativePropertyInfo)).Check();
                    properties[index] = new EntityProperty(property);
                }
                all[kind] = new EntityKind(info, properties);
            }
            return all;
        }
    }
}
