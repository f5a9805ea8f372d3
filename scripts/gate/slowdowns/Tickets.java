/** String.format replaces a StringBuilder. */
public class Tickets {
    static String label(int row, int seat) {
        return new StringBuilder().append("row ").append(row).append(", seat ").append(seat).toString(); // before
        // after: return String.format("row %d, seat %d", row, seat);
    }

    public static void main(String[] args) {
        long total = 0, start = System.nanoTime();
        for (int i = 0, n = Integer.getInteger("n", 50_000); i < n; i++) total += label(i % 26, i % 900).hashCode();
        System.out.println((System.nanoTime() - start) / 1_000_000 + " ms " + total);
    }
}
