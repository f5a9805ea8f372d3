import java.util.Random;

/** Bills a day of road trips. The demo changes one line: the list of tariffs. */
public class Tolls {
    interface Tariff { int cents(int km); }

    static final class PerKm implements Tariff {
        public int cents(int km) { return 7 * km; }
    }

    static final class Flat implements Tariff {
        public int cents(int km) { return 450; }
    }

    static final class Commuter implements Tariff {
        public int cents(int km) { return 200 + 3 * km; }
    }

    static final Tariff[] TARIFFS = {new PerKm()};

    static final class Trip {
        Tariff tariff;
        int km;
    }

    static int toll(Trip trip) {
        return trip.tariff.cents(trip.km);
    }

    static long bill(Trip[] trips) {
        long total = 0;
        for (Trip trip : trips) {
            total += toll(trip);
        }
        return total;
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        Trip[] trips = new Trip[500];
        for (int i = 0; i < trips.length; i++) {
            trips[i] = new Trip();
            trips[i].tariff = TARIFFS[random.nextInt(TARIFFS.length)];
            trips[i].km = 1 + random.nextInt(200);
        }
        long total = 0;
        for (int day = Integer.getInteger("days", 400); day > 0; day--) {
            total += bill(trips);
        }
        System.out.println("billed " + total + " cents");
    }
}
