using System;
using System.Runtime.InteropServices;
using Ambit.Interop;
using static Ambit.Interop.Native;

namespace Ambit
{
    /// <summary>A point or a box in a <see cref="Quadtree"/>.</summary>
    public struct QuadtreeItem
    {
        /// <summary>Any number that no other item has.</summary>
        public ulong Id;
        /// <summary>Where it is.</summary>
        public Box2 Box;
        /// <summary>A mask, of which a query must share a bit.</summary>
        public uint Layers;

        /// <summary>Makes one from its members.</summary>
        public QuadtreeItem(ulong id, Box2 box, uint layers = 1) =>
            (Id, Box, Layers) = (id, box, layers);
    }

    /// <summary>An item that is near a point, or on a ray.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct FoundItem
    {
        /// <summary>Which item it is.</summary>
        public readonly ulong Id;
        /// <summary>From the point, or along the ray.</summary>
        public readonly float Distance;
    }

    /// <summary>Two items that overlap or touch.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ItemPair
    {
        /// <summary>The lower id.</summary>
        public readonly ulong First;
        /// <summary>The higher id.</summary>
        public readonly ulong Second;
    }

    /// <summary>
    /// An index of points and boxes in the plane. Edits take effect at once. A query finds the
    /// items that share a layer with its mask. Queries may run on many threads at once.
    /// </summary>
    public sealed unsafe class Quadtree : IDisposable
    {
        private readonly Handle handle = new Handle(nameof(Quadtree), ambit_quadtree_destroy);

        /// <summary>Makes an empty tree.</summary>
        /// <param name="leafSize">A leaf splits when it holds more than this many (32).</param>
        /// <param name="smallestCell">The least width of a cell (0.25).</param>
        public Quadtree(uint? leafSize = null, float? smallestCell = null)
        {
            QuadtreeDef def;
            ambit_default_quadtree_def(&def, (nuint)sizeof(QuadtreeDef)).Check();
            def.LeafSize = leafSize ?? def.LeafSize;
            def.SmallestCell = smallestCell ?? def.SmallestCell;
            IntPtr created;
            ambit_quadtree_create(&def, &created).Check();
            handle.Adopt(created);
        }

        /// <summary>How many items it holds.</summary>
        public int Count
        {
            get
            {
                using Lease tree = handle.Read();
                nuint count;
                ambit_quadtree_size(tree, &count).Check();
                return checked((int)count);
            }
        }

        /// <summary>Frees the native tree.</summary>
        public void Dispose() => handle.Dispose();

        /// <summary>Inserts one item.</summary>
        public void Insert(QuadtreeItem item) => Insert(new ReadOnlySpan<QuadtreeItem>(&item, 1));

        /// <summary>Inserts all the items or, if one is refused, none.</summary>
        public void Insert(ReadOnlySpan<QuadtreeItem> items)
        {
            using Lease tree = handle.Write();
            fixed (QuadtreeItem* first = items.Portable())
            {
                ambit_quadtree_insert(tree, first, (nuint)items.Length).Check();
            }
        }

        /// <summary>Moves one item.</summary>
        public void Move(ulong id, Box2 box) =>
            Move(new ReadOnlySpan<ulong>(&id, 1), new ReadOnlySpan<Box2>(&box, 1));

        /// <summary>Moves many items. If one is refused, those before it stay.</summary>
        public void Move(ReadOnlySpan<ulong> ids, ReadOnlySpan<Box2> boxes)
        {
            nuint count = Calls.CommonLength(ids.Length, boxes.Length, nameof(boxes));
            using Lease tree = handle.Write();
            fixed (ulong* firstId = ids.Portable())
            fixed (Box2* firstBox = boxes.Portable())
            {
                ambit_quadtree_move(tree, firstId, firstBox, count).Check();
            }
        }

        /// <summary>Puts an item on other layers.</summary>
        public void SetLayers(ulong id, uint layers)
        {
            using Lease tree = handle.Write();
            ambit_quadtree_set_layers(tree, id, layers).Check();
        }

        /// <summary>Removes an item.</summary>
        public void Remove(ulong id)
        {
            using Lease tree = handle.Write();
            ambit_quadtree_remove(tree, id).Check();
        }

        /// <summary>The item with that id, or null.</summary>
        public QuadtreeItem? Find(ulong id)
        {
            using Lease tree = handle.Read();
            QuadtreeItem item;
            return ambit_quadtree_find(tree, id, &item).IsFound() ? item : (QuadtreeItem?)null;
        }

        /// <summary>Every item that overlaps or touches the box.</summary>
        public Span<ulong> Query(
            Box2 box, ResultBuffer<ulong> buffer, uint mask = Library.AllLayers)
        {
            using Lease tree = handle.Read();
            return Calls.Fill(buffer, (tree.Pointer, box, mask), (of, ids, room, count) =>
                ambit_quadtree_query_box(of.Pointer, &of.box, of.mask, ids, room, count));
        }

        /// <summary>Every item that overlaps or touches the circle.</summary>
        public Span<ulong> Query(
            Circle circle, ResultBuffer<ulong> buffer, uint mask = Library.AllLayers)
        {
            using Lease tree = handle.Read();
            return Calls.Fill(buffer, (tree.Pointer, circle, mask), (of, ids, room, count) =>
                ambit_quadtree_query_circle(of.Pointer, &of.circle, of.mask, ids, room, count));
        }

        /// <summary>Every item that overlaps or touches the cone.</summary>
        public Span<ulong> Query(
            Cone2 cone, ResultBuffer<ulong> buffer, uint mask = Library.AllLayers)
        {
            using Lease tree = handle.Read();
            return Calls.Fill(buffer, (tree.Pointer, cone, mask), (of, ids, room, count) =>
                ambit_quadtree_query_cone(of.Pointer, &of.cone, of.mask, ids, room, count));
        }

        /// <summary>Each pair of items that overlap or touch, once.</summary>
        public Span<ItemPair> Pairs(
            ResultBuffer<ItemPair> buffer, uint mask = Library.AllLayers)
        {
            using Lease tree = handle.Read();
            return Calls.Fill(buffer, (tree.Pointer, mask), (of, pairs, room, count) =>
                ambit_quadtree_pairs(of.Pointer, of.mask, pairs, room, count));
        }

        /// <summary>Fills the span with the items nearest a point, and says how many.</summary>
        public int Nearest(Vec2 point, Span<FoundItem> found, uint mask = Library.AllLayers)
        {
            using Lease tree = handle.Read();
            nuint count;
            fixed (FoundItem* first = found)
            {
                ambit_quadtree_nearest(tree, point, mask, first, (nuint)found.Length, &count)
                    .Check();
            }
            return (int)count;
        }

        /// <summary>Fills the span with the first items on a ray, and says how many.</summary>
        public int Cast(Ray2 ray, Span<FoundItem> found, uint mask = Library.AllLayers)
        {
            using Lease tree = handle.Read();
            nuint count;
            fixed (FoundItem* first = found)
            {
                ambit_quadtree_cast(tree, &ray, mask, first, (nuint)found.Length, &count).Check();
            }
            return (int)count;
        }
    }
}
