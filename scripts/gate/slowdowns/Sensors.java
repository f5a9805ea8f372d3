/** A decorator around some sensors adds a third type to a call that had two. */
public class Sensors {
    interface Sensor { int read(int tick); }

    static final class Thermometer implements Sensor {
        int offset = 18;
        public int read(int tick) { return offset + (tick & 7); }
    }

    static final class Barometer implements Sensor {
        int base = 990;
        public int read(int tick) { return base + (tick >> 4 & 31); }
    }

    static final class Clamped implements Sensor {
        final Sensor inner;
        Clamped(Sensor inner) { this.inner = inner; }
        public int read(int tick) { return Math.min(inner.read(tick), 1010); }
    }

    static Sensor install(int slot) {
        Sensor sensor = slot % 2 == 0 ? new Thermometer() : new Barometer();
        // after: if (slot % 5 == 0) sensor = new Clamped(sensor);
        return sensor;
    }

    static long poll(Sensor[] sensors, int tick) {
        long sum = 0;
        for (Sensor sensor : sensors) sum += sensor.read(tick);
        return sum;
    }

    public static void main(String[] args) {
        Sensor[] sensors = new Sensor[60];
        for (int i = 0; i < sensors.length; i++) sensors[i] = install(i);
        long total = 0, start = System.nanoTime();
        for (int i = 0, n = Integer.getInteger("n", 10_000); i < n; i++) total += poll(sensors, i);
        System.out.println((System.nanoTime() - start) / 1_000_000 + " ms " + total);
    }
}
