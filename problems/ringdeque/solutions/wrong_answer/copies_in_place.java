import java.util.Arrays;

/** When it grows, it copies the ring as it lies, and so tears a deque that wraps around. */
class RingDeque {
    int[] ring = new int[4];
    int first, size;

    void addFirst(int item) { grow(); first = at(-1); ring[first] = item; size++; }
    void addLast(int item) { grow(); ring[at(size++)] = item; }
    int removeFirst() { shrink(); first = at(1); return ring[at(-1)]; }
    int removeLast() { shrink(); return ring[at(size)]; }
    int size() { return size; }
    int[] toArray() { return java.util.stream.IntStream.range(0, size).map(i -> ring[at(i)]).toArray(); }

    int at(int index) { return Math.floorMod(first + index, ring.length); }
    void grow() { if (size == ring.length) ring = Arrays.copyOf(ring, 2 * size); }
    void shrink() { if (size-- == 0) throw new java.util.NoSuchElementException(); }
}
