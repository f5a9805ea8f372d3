import java.util.Random;
import java.util.function.LongSupplier;

/**
 * Usage: Probes NAME [NUMBER...]. Prints the nanoseconds of one step of a loop. Each probe needs a
 * JVM of its own, in which methods named apart* are not inlined.
 */
public class Probes {
    static final int STEPS = 1000;
    /** Long enough that no branch predictor learns a random order. */
    static final int ORDER = 1 << 17;

    interface Sized { int size(); }
    interface Readable {}
    interface Writable {}
    interface Closable {}

    abstract static class Shape implements Sized, Closable, Readable, Writable {
        int side = 3;
        public abstract int size();
    }

    static final class Line extends Shape { public int size() { return side; } }
    static final class Pair extends Shape { public int size() { return side * 2; } }
    static final class Plus extends Shape { public int size() { return side + 5; } }
    static final class Minus extends Shape { public int size() { return side - 1; } }

    static final class Point {
        final int x, y;
        Point(int x, int y) { this.x = x; this.y = y; }
    }

    static final int[] NUMBERS = new Random(1).ints(STEPS, 0, 1000).toArray();
    static final RuntimeException READY = new RuntimeException();
    static int position;

    /** Each type comes `run` times in a row, or at random if that is 0. */
    static Shape[] shapes(int types, int run) {
        Shape[] all = {new Line(), new Pair(), new Plus(), new Minus()}, order = new Shape[ORDER + STEPS];
        Random random = new Random(1);
        for (int i = 0; i < order.length; i++) order[i] = all[(run == 0 ? random.nextInt(1009) : i / run) % types];
        return order;
    }

    static int nextWindow() { return position = (position + STEPS) % ORDER; }

    static long virtualCalls(Shape[] shapes) {
        long total = 0;
        for (int i = nextWindow(), end = i + STEPS; i < end; i++) total += shapes[i].size();
        return total;
    }

    static long interfaceCalls(Sized[] shapes) {
        long total = 0;
        for (int i = nextWindow(), end = i + STEPS; i < end; i++) total += shapes[i].size();
        return total;
    }

    static boolean apartIsReadable(Object shape) { return shape instanceof Readable; }
    static boolean apartIsWritable(Object shape) { return shape instanceof Writable; }

    /** Before JDK 23 a class remembers only the last interface that it was found to have. */
    static long typeChecks(Object[] shapes, boolean alternate) {
        long total = 0;
        for (int i = 0; i < STEPS; i++) {
            Object shape = shapes[i / 2];
            if (alternate && i % 2 == 0 ? apartIsWritable(shape) : apartIsReadable(shape)) total++;
        }
        return total;
    }

    static int mix(int value, int salt) { return (value ^ salt) * 31 + (value >>> 3); }
    static int apartMix(int value, int salt) { return mix(value, salt); }
    static int apartMix(Point point) { return mix(point.x, point.y); }

    static long calls(boolean apart) {
        long total = 0;
        for (int number : NUMBERS) total += apart ? apartMix(number, 77) : mix(number, 77);
        return total;
    }

    static long callsWithObject(boolean apart) {
        long total = 0;
        for (int number : NUMBERS) {
            Point point = new Point(number, 77);
            total += apart ? apartMix(point) : mix(point.x, point.y);
        }
        return total;
    }

    /** A length of 0 allocates an object, and one below 0 nothing. */
    static long allocations(int length) {
        Object[] kept = new Object[STEPS];
        for (int i = 0; i < STEPS; i++) kept[i] = length < 0 ? NUMBERS : length == 0 ? new Point(i, i) : new int[length];
        return System.identityHashCode(kept[position++ % STEPS]);
    }

    static int check(int number, int limit) {
        if (number < limit) throw READY;
        return number;
    }

    static int apartCheck(int frames, int number, int limit) {
        return frames > 1 ? apartCheck(frames - 1, number, limit) + 1 : check(number, limit);
    }

    static long throwsThrough(int frames, int limit) {
        long total = 0;
        for (int number : NUMBERS) {
            try {
                total += frames == 0 ? check(number, limit) : apartCheck(frames, number, limit);
            } catch (RuntimeException e) {
                total--;
            }
        }
        return total;
    }

    static long traces(int depth) {
        if (depth > 0) return traces(depth - 1) + 1;
        for (int i = 0; i < STEPS; i++) READY.fillInStackTrace();
        return 0;
    }

    static int apartSide(Shape shape) { return shape.side + 1; } // a plain getter would be left to C1

    static long nulls(Shape[] shapes, boolean apart) {
        long total = 0;
        for (int i = 0; i < STEPS; i++) {
            try {
                total += apart ? apartSide(shapes[i]) : shapes[i].side;
            } catch (NullPointerException e) {
                total--;
            }
        }
        return total;
    }

    static int apartStage(int stage, int value) {
        if (stage == 1) value += 3;
        if (stage == 2) value *= 5;
        if (stage == 3) value ^= 7;
        if (stage == 4) value -= 9;
        return value;
    }

    static long stages(int stage) {
        long total = 0;
        for (int number : NUMBERS) total += apartStage(stage, number);
        return total;
    }

    /** With PerMethodRecompilationCutoff=4, C2 gives up after three stages, and the fourth traps for good. */
    static LongSupplier traps(int last) {
        for (int stage = 0; stage < 4; stage++) {
            for (int i = 0; i < 100; i++) stages(stage);
        }
        return () -> stages(last);
    }

    static LongSupplier copies(int length) {
        byte[] from = new byte[2 * STEPS], to = new byte[2 * STEPS];
        return () -> {
            for (int number : NUMBERS) System.arraycopy(from, number, to, number, length);
            return to[0];
        };
    }

    static LongSupplier comparisons(int length) {
        String[] left = new String[STEPS], right = new String[STEPS];
        for (int i = 0; i < STEPS; i++) {
            left[i] = "k".repeat(length - 1) + i % 10;
            right[i] = "k".repeat(length - 1) + i % 5;
        }
        return () -> {
            long equal = 0;
            for (int i = 0; i < STEPS; i++) equal += left[i].equals(right[i]) ? 1 : 0;
            return equal;
        };
    }

    static long roots() {
        double total = 0;
        for (int number : NUMBERS) total += Math.sqrt(number);
        return (long) total;
    }

    static long minima() {
        long total = 0;
        for (int number : NUMBERS) total += Math.min(number, (int) total);
        return total;
    }

    static final Object LOCK = new Object();
    static final java.util.concurrent.atomic.AtomicInteger COUNTER = new java.util.concurrent.atomic.AtomicInteger();
    static volatile int published;

    /** Apart, so that C2 cannot join the locks of several turns. */
    static void apartStore(boolean locks, int value) {
        if (locks) synchronized (LOCK) { position = value; }
        else position = value;
    }

    static long locks(boolean locks) {
        for (int number : NUMBERS) apartStore(locks, number);
        return position;
    }

    static long updates(boolean atomic) {
        for (int number : NUMBERS) {
            if (atomic) COUNTER.addAndGet(number);
            else published = number;
        }
        return published;
    }

    static int sumDown(int i) { return i < 0 ? 0 : NUMBERS[i] + sumDown(i - 1); }

    static LongSupplier probe(String name, int first, int second) {
        Shape[] shapes = shapes(Math.max(1, Math.min(first, 4)), second), absent = new Shape[STEPS];
        switch (name) {
        case "virtual": return () -> virtualCalls(shapes);
        case "interface": return () -> interfaceCalls(shapes);
        case "checks": return () -> typeChecks(shapes, second == 1);
        case "calls": return () -> calls(first == 1);
        case "calls-with-object": return () -> callsWithObject(first == 1);
        case "allocations": return () -> allocations(first);
        case "throws": return () -> throwsThrough(first, second);
        case "traces": return () -> traces(first);
        case "nulls": return () -> nulls(first == 1 ? absent : shapes, second == 1);
        case "traps": return traps(first);
        case "copies": return copies(first);
        case "comparisons": return comparisons(first);
        case "locks": return () -> locks(first == 1);
        case "updates": return () -> updates(first == 1);
        case "recursion": return () -> sumDown(STEPS - 1);
        case "roots": return Probes::roots;
        case "minima": return Probes::minima;
        default: throw new IllegalArgumentException("no probe is named " + name);
        }
    }

    public static void main(String[] args) {
        int first = args.length > 1 ? Integer.parseInt(args[1]) : 0;
        int second = args.length > 2 ? Integer.parseInt(args[2]) : 0;
        System.out.println(Stopwatch.nanosecondsOf(probe(args[0], first, second)) / STEPS);
    }
}
