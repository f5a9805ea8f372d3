import java.util.Arrays;

/** An array of counters becomes one of boxes. */
public class Traffic {
    final long[] bytes = new long[64]; // before
    // after: final Long[] bytes = new Long[64];

    Traffic() { Arrays.fill(bytes, 0L); }

    long count(int port, int length) {
        bytes[port] += length;
        return bytes[port] >> 10;
    }

    public static void main(String[] args) {
        Traffic traffic = new Traffic();
        long total = 0, start = System.nanoTime();
        for (int i = 0, n = Integer.getInteger("n", 300_000); i < n; i++) total += traffic.count(i * 11 & 63, 40 + i % 1400);
        System.out.println((System.nanoTime() - start) / 1_000_000 + " ms " + total);
    }
}
