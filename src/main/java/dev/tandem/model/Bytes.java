package dev.tandem.model;

import java.util.Arrays;

/** A growing byte array without the locking and the final copy of {@code ByteArrayOutputStream}. */
public final class Bytes {
    private static final int LARGE = 8 << 20;

    private byte[] array;
    private int size;

    public Bytes(int capacity) {
        array = new byte[capacity];
    }

    public void add(int oneByte) {
        reserve(1);
        array[size++] = (byte) oneByte;
    }

    public void addInt(int value) {
        reserve(Integer.BYTES);
        for (int shift = 24; shift >= 0; shift -= Byte.SIZE) {
            array[size++] = (byte) (value >>> shift);
        }
    }

    public void add(byte[] source, int offset, int length) {
        reserve(length);
        System.arraycopy(source, offset, array, size, length);
        size += length;
    }

    private void reserve(int more) {
        if (size + more > array.length) {
            // One value may take much of the heap, and the few bytes behind it must not double that.
            int step = Math.min(array.length, Math.max(array.length / 4, LARGE));
            array = Arrays.copyOf(array, Math.max(array.length + step, size + more + more / 64));
        }
    }

    public void clear() {
        size = 0;
    }

    public byte[] array() {
        return array;
    }

    public int size() {
        return size;
    }
}
