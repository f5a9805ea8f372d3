import java.util.Random;
import java.util.function.IntUnaryOperator;

/** Scores made-up text, with a switch, lambdas, a null and an exception. "digits" changes the text. */
public class Tokens {
    static final IntUnaryOperator[] WEIGHTS = {n -> n + 1, n -> n * 3, Tokens::halve};
    static final Object[] LABELS = {"word", "number", null};
    static final int[] BONUS = {5, 3, 1};

    static int halve(int n) {
        return n / 2;
    }

    static int kind(char c) {
        switch (c) {
            case ' ': return 0;
            case '0': case '1': return 1;
            case ',': return 2;
            default: return 3;
        }
    }

    static int bonus(int kind) {
        try {
            return BONUS[kind];
        } catch (ArrayIndexOutOfBoundsException e) {
            return 0;
        }
    }

    static String label(int position) {
        return (String) LABELS[position % LABELS.length];
    }

    static int score(char c, int position) {
        int kind = kind(c);
        int score = WEIGHTS[position % WEIGHTS.length].applyAsInt(kind);
        return label(position) == null ? score : score + bonus(position % 50 == 0 ? kind : 0);
    }

    public static void main(String[] args) {
        String alphabet = args.length > 0 && args[0].equals("digits") ? "0101010 a," : "abcde  01,";
        Random random = new Random(1);
        long total = 0;
        for (int position = 0; position < 60_000; position++) {
            total += score(alphabet.charAt(random.nextInt(alphabet.length())), position);
        }
        System.out.println("score " + total);
    }
}
