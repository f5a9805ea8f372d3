import java.util.*;

/** Finds shortest routes on a grid of towns. The file "rounds" says how many, so no code differs. */
public class Routes {
    record Step(int town, int distance) {}

    static int shortest(List<Map<Integer, Integer>> roads, int from, int to) {
        Set<Integer> seen = new HashSet<>();
        PriorityQueue<Step> next = new PriorityQueue<>(Comparator.comparingInt(Step::distance));
        next.add(new Step(from, 0));
        while (true) {
            Step step = next.remove();
            if (step.town == to) return step.distance;
            if (!seen.add(step.town)) continue;
            for (Map.Entry<Integer, Integer> road : roads.get(step.town).entrySet())
                next.add(new Step(road.getKey(), step.distance + road.getValue()));
        }
    }

    public static void main(String[] args) throws Exception {
        int towns = 900, rounds = Integer.parseInt(java.nio.file.Files.readString(java.nio.file.Path.of("rounds")).trim());
        Random random = new Random(1);
        List<Map<Integer, Integer>> roads = new ArrayList<>();
        for (int town = 0; town < towns; town++) {
            roads.add(new HashMap<>());
            for (int hop : new int[] {1, 30, towns - 1, towns - 30})
                roads.get(town).put((town + hop) % towns, 1 + random.nextInt(50));
        }
        long total = 0;
        for (int round = 0; round < rounds; round++) total += shortest(roads, round % towns, (round + 465) % towns);
        System.out.println(total);
    }
}
