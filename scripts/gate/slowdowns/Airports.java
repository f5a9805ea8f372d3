import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A search of a list replaces a lookup in a map. */
public class Airports {
    static final Map<String, Integer> GATES = new HashMap<>();
    static final List<String> CODES = new ArrayList<>();

    static int gate(String code) {
        return GATES.get(code); // before
        // after: return CODES.indexOf(code);
    }

    public static void main(String[] args) {
        String[] codes = new String[40];
        for (int i = 0; i < codes.length; i++) {
            codes[i] = new String(new char[] {(char) (65 + i % 26), (char) (65 + i * 7 % 23), (char) (65 + i / 3)});
            GATES.put(codes[i], i);
            CODES.add(codes[i]);
        }
        long total = 0, start = System.nanoTime();
        for (int i = 0, n = Integer.getInteger("n", 100_000); i < n; i++) total += gate(codes[i * 13 % 40]);
        System.out.println((System.nanoTime() - start) / 1_000_000 + " ms " + total);
    }
}
