/** Picks its inner loop by processor, as hashing libraries do, so each architecture has its own baseline. */
public class Checksum {
    interface Mixer { long mix(long sum, int value); }

    static final class Multiply implements Mixer {
        public long mix(long sum, int value) { return (sum ^ value) * 0x9e3779b97f4a7c15L; }
    }

    static final class Rotate implements Mixer {
        public long mix(long sum, int value) { return (sum << 7 | sum >>> 57) + value; }
    }

    static final class Narrow implements Mixer {
        public long mix(long sum, int value) { return (int) sum * 31 + value; }
    }

    static Mixer choose(String processor) {
        switch (processor) {
            case "aarch64": return new Rotate();
            case "arm": return new Narrow();
            default: return new Multiply();
        }
    }

    static long block(Mixer mixer, long sum) {
        for (int value = 0; value < 64; value++) {
            sum = mixer.mix(sum, value);
        }
        return sum;
    }

    public static void main(String[] args) {
        Mixer mixer = choose(System.getProperty("os.arch"));
        long sum = 0;
        for (int i = 0; i < 2000; i++) {
            sum = block(mixer, sum);
        }
        System.out.println("checksum " + sum);
    }
}
