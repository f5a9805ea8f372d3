import java.util.Random;
import java.util.function.IntUnaryOperator;

/** What scripts/gate-eval edits. Each comment in capitals is a place for an edit. */
public class Orders {
    interface Rule { int apply(int cents); }

    static final int BULK = Integer.getInteger("bulk", 10);
    static final int GIFT = Integer.getInteger("gift", 20);
    static final int RULES = Integer.getInteger("rules", 1);
    /*FIELD*/

    /*CLASS*/
    static final Rule[] RULE = {
        new Rule() { public int apply(int cents) { return cents > 900 ? cents - 50 : cents; } },
        new Rule() { public int apply(int cents) { return cents + (cents >> 3); } },
        new Rule() { public int apply(int cents) { return cents / 2; } },
    };

    /*LAMBDA*/
    static final IntUnaryOperator WRAP = cents -> cents % 100 < GIFT ? cents + 150 : cents;
    static final IntUnaryOperator ROUND = cents -> cents % 10 < 7 ? cents : cents + 1;

    /*METHOD*/
    static int shipping(int cents) { return cents > 500 ? 0 : 40; }
    static int tax(int cents) { return cents / 5; }

    static int price(int cents, int quantity, Rule rule) {
        /*LINE*/
        int shipping = shipping(cents);
        int tax = tax(cents);
        if (quantity < BULK) {
            cents -= 10;
        }
        /*MIDDLE*/
        int total = rule.apply(cents) + shipping + tax;
        return ROUND.applyAsInt(WRAP.applyAsInt(total));
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        long sum = 0;
        for (int order = 0; order < 100_000; order++) {
            sum += price(random.nextInt(1000), random.nextInt(100), RULE[random.nextInt(60) % RULES]);
        }
        System.out.println(sum);
    }
}
