import java.util.ArrayList;
import java.util.List;

/** A stream replaces a loop over a short list. */
public class Invoices {
    static final class Item {
        final int cents;
        final boolean taxed;
        Item(int cents, boolean taxed) { this.cents = cents; this.taxed = taxed; }
    }

    static int taxable(List<Item> items) {
        int sum = 0; // before
        for (Item item : items) sum += item.taxed ? item.cents : 0; // before
        return sum; // before
        // after: return items.stream().filter(item -> item.taxed).mapToInt(item -> item.cents).sum();
    }

    public static void main(String[] args) {
        List<List<Item>> invoices = new ArrayList<>();
        for (int i = 0; i < 64; i++) {
            invoices.add(new ArrayList<>());
            for (int line = 0; line < 3 + i % 9; line++) invoices.get(i).add(new Item(100 + i * line, line % 4 != 3));
        }
        long total = 0, start = System.nanoTime();
        for (int i = 0, n = Integer.getInteger("n", 100_000); i < n; i++) total += taxable(invoices.get(i & 63));
        System.out.println((System.nanoTime() - start) / 1_000_000 + " ms " + total);
    }
}
