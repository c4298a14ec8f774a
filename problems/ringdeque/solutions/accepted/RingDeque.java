import java.util.NoSuchElementException;

public class RingDeque {
    private int[] ring = new int[4];
    private int first;
    private int size;

    public void addFirst(int item) {
        makeRoom();
        first = place(-1);
        ring[first] = item;
        size++;
    }

    public void addLast(int item) {
        makeRoom();
        ring[place(size++)] = item;
    }

    public int removeFirst() {
        requireItem();
        int item = ring[first];
        first = place(1);
        size--;
        return item;
    }

    public int removeLast() {
        requireItem();
        return ring[place(--size)];
    }

    public int size() {
        return size;
    }

    public int[] toArray() {
        int[] items = new int[size];
        java.util.Arrays.setAll(items, index -> ring[place(index)]);
        return items;
    }

    private int place(int index) {
        return Math.floorMod(first + index, ring.length);
    }

    private void requireItem() {
        if (size == 0) {
            throw new NoSuchElementException();
        }
    }

    private void makeRoom() {
        if (size == ring.length) {
            ring = java.util.Arrays.copyOf(toArray(), 2 * size);
            first = 0;
        }
    }
}
