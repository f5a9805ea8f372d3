import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongSupplier;

/**
 * Usage: Ordinary KIND [ROUNDS]. Ordinary code of several kinds. Prints the nanoseconds of one
 * round, or runs that many rounds for a recording to count.
 */
public class Ordinary {
    static final int SIZE = 1000, WINDOWS = 32;
    /** Each round takes the next window of the data, so that a branch predictor cannot learn it. */
    static final int[] NUMBERS = new Random(1).ints(SIZE * WINDOWS, 0, 100_000).toArray();
    static int window;

    static int nextStart() { return (window = (window + 1) % WINDOWS) * SIZE; }

    static LongSupplier parsing() {
        StringBuilder all = new StringBuilder();
        for (int i = 0; all.length() < NUMBERS.length; i++) {
            all.append(i % 3 == 0 ? "width" : "id").append('=').append(NUMBERS[i]).append(i % 8 == 7 ? "\n" : ", ");
        }
        String text = all.toString();
        return () -> {
            long total = 0, value = 0;
            for (int i = nextStart(), end = i + SIZE; i < end; i++) {
                char c = text.charAt(i);
                if (c >= '0' && c <= '9') {
                    value = value * 10 + c - '0';
                } else if (Character.isLetter(c)) {
                    total++;
                } else if (c == ',' || c == '\n') {
                    total += value;
                    value = 0;
                }
            }
            return total;
        };
    }

    static long hashing() {
        int hash = 1;
        for (int i = nextStart(), end = i + SIZE; i < end; i++) {
            int word = NUMBERS[i] * 0x2c1b3c6d;
            hash = Integer.rotateLeft(hash ^ word ^ word >>> 15, 11) * 9 + i;
        }
        return hash;
    }

    static LongSupplier lookups(Map<Integer, Integer> map) {
        Integer[] keys = new Integer[NUMBERS.length];
        for (int i = 0; i < keys.length; i++) keys[i] = NUMBERS[i] % 500 * 37;
        for (int i = 0; i < SIZE; i++) map.put(keys[i], i);
        return () -> {
            long total = 0;
            for (int i = nextStart(), end = i + SIZE; i < end; i++) total += map.getOrDefault(keys[i], 0);
            return total;
        };
    }

    static LongSupplier queue() {
        ArrayDeque<String> waiting = new ArrayDeque<>();
        String[] jobs = {"print", "scan", "copy", "fax"};
        return () -> {
            long total = 0;
            for (int i = nextStart(), end = i + SIZE; i < end; i++) {
                waiting.addLast(jobs[NUMBERS[i] & 3]);
                if (waiting.size() > 20) total += waiting.removeFirst().length();
            }
            return total;
        };
    }

    static LongSupplier arithmetic() {
        double[] heights = new double[SIZE], speeds = new double[SIZE];
        return () -> {
            for (int i = 0, start = nextStart(); i < SIZE; i++) {
                speeds[i] = speeds[i] * 0.99 + (NUMBERS[start + i] - heights[i]) * 0.01;
                heights[i] += speeds[i] / 60;
            }
            return (long) heights[7];
        };
    }

    static LongSupplier sorting() {
        int[] hand = new int[20];
        return () -> {
            for (int i = 0, start = nextStart(); i < SIZE; i++) {
                int card = NUMBERS[start + i], place = i % hand.length;
                for (; place > 0 && hand[place - 1] > card; place--) hand[place] = hand[place - 1];
                hand[place] = card;
            }
            return hand[0];
        };
    }

    static LongSupplier formatting() {
        StringBuilder line = new StringBuilder();
        return () -> {
            line.setLength(0);
            for (int i = nextStart(), end = i + SIZE; i < end; i++) line.append(NUMBERS[i]).append(';');
            return line.length();
        };
    }

    static LongSupplier kind(String name) throws ReflectiveOperationException {
        switch (name) {
        case "parsing": return parsing();
        case "hashing": return Ordinary::hashing;
        case "hash-map": return lookups(new HashMap<>());
        case "tree-map": return lookups(new TreeMap<>());
        case "queue": return queue();
        case "arithmetic": return arithmetic();
        case "sorting": return sorting();
        case "formatting": return formatting();
        default: return (LongSupplier) Class.forName(name).getConstructor().newInstance();
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        LongSupplier round = kind(args[0]);
        if (args.length == 1) {
            System.out.println(Stopwatch.nanosecondsOf(round));
            return;
        }
        long total = 0;
        for (int i = Integer.parseInt(args[1]); i > 0; i--) total += round.getAsLong();
        System.out.println(total);
    }
}
