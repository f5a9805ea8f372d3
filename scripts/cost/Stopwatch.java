import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.function.LongSupplier;

/** Times compiled code on a busy machine: by the thread's CPU time, and the least of many repeats. */
final class Stopwatch {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final long WARM_UP = 200_000_000, REPEAT = 10_000_000, REPEATS = 12;
    static long sink;

    /** Calls `round` for at least this many nanoseconds, and gives the time of one call. */
    static double callFor(long nanoseconds, int batch, LongSupplier round) {
        long start = THREADS.getCurrentThreadCpuTime(), spent, calls = 0;
        do {
            for (int i = 0; i < batch; i++) sink += round.getAsLong();
            calls += batch;
            spent = THREADS.getCurrentThreadCpuTime() - start;
        } while (spent < nanoseconds);
        return (double) spent / calls;
    }

    static double nanosecondsOf(LongSupplier round) {
        double least = callFor(WARM_UP, 1, round);
        int batch = 1 + (int) (REPEAT / 10 / least); // so that reading the clock adds nothing
        for (int i = 0; i < REPEATS; i++) least = Math.min(least, callFor(REPEAT, batch, round));
        return least;
    }
}
