/** An exception replaces a return value for an outcome that is common. */
public class Stock {
    static final class SoldOut extends RuntimeException {}

    final int[] shelves = new int[128];

    boolean take(int shelf, int count) {
        if (shelves[shelf] < count) return false; // before
        // after: if (shelves[shelf] < count) throw new SoldOut();
        shelves[shelf] -= count;
        return true;
    }

    int order(int shelf, int count) {
        if (take(shelf, count)) return count; // before
        // after: try { if (take(shelf, count)) return count; } catch (SoldOut e) { /* restock */ }
        shelves[shelf] += 150;
        return 0;
    }

    public static void main(String[] args) {
        Stock stock = new Stock();
        long total = 0, start = System.nanoTime();
        for (int i = 0, n = Integer.getInteger("n", 300_000); i < n; i++) total += stock.order(i * 7 & 127, 1 + i % 5);
        System.out.println((System.nanoTime() - start) / 1_000_000 + " ms " + total);
    }
}
