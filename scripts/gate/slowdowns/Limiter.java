/** A log call builds its message though the log is off. */
public class Limiter {
    static boolean verbose = Boolean.getBoolean("verbose");

    final long[] tokens = new long[32], seen = new long[32];

    static void debug(String message) {
        if (verbose) System.err.println(message);
    }

    boolean admit(int client, long now) {
        tokens[client] = Math.min(1000, tokens[client] + now - seen[client]);
        seen[client] = now;
        // after: debug("client " + client + " has " + tokens[client] + " tokens");
        if (tokens[client] < 40) return false;
        tokens[client] -= 40;
        return true;
    }

    public static void main(String[] args) {
        Limiter limiter = new Limiter();
        long total = 0, start = System.nanoTime();
        for (int i = 0, n = Integer.getInteger("n", 300_000); i < n; i++) total += limiter.admit(i * 5 & 31, i) ? 1 : 0;
        System.out.println((System.nanoTime() - start) / 1_000_000 + " ms " + total);
    }
}
