/** A getter starts to return a defensive copy. */
public class Terrain {
    private final int[] heights = new int[48];

    Terrain(int row) {
        for (int i = 0; i < heights.length; i++) heights[i] = (row * 17 + i * i) % 90;
    }

    int[] heights() {
        return heights; // before
        // after: return heights.clone();
    }

    static int slope(Terrain row, int column) {
        int[] heights = row.heights();
        return Math.abs(heights[column + 1] - heights[column]);
    }

    public static void main(String[] args) {
        Terrain[] rows = new Terrain[16];
        for (int i = 0; i < rows.length; i++) rows[i] = new Terrain(i);
        long total = 0, start = System.nanoTime();
        for (int i = 0, n = Integer.getInteger("n", 300_000); i < n; i++) total += slope(rows[i & 15], i % 47);
        System.out.println((System.nanoTime() - start) / 1_000_000 + " ms " + total);
    }
}
