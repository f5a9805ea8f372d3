import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A loop goes through an iterator that looks ahead, where it had a test of its own. */
public class Playlist {
    static final class Track {
        int seconds;
        boolean hidden;
    }

    static final class Visible implements Iterator<Track> {
        final Iterator<Track> all;
        Track ahead;

        Visible(Iterator<Track> all) { this.all = all; }

        public boolean hasNext() {
            while (ahead == null && all.hasNext()) {
                Track track = all.next();
                if (!track.hidden) ahead = track;
            }
            return ahead != null;
        }

        public Track next() {
            if (!hasNext()) throw new java.util.NoSuchElementException();
            Track track = ahead;
            ahead = null;
            return track;
        }
    }

    final List<Track> tracks = new ArrayList<>();

    Playlist(int length) {
        for (int i = 0; i < length; i++) {
            Track track = new Track();
            track.seconds = 120 + i * 7;
            track.hidden = i % 6 == 5;
            tracks.add(track);
        }
    }

    int seconds() {
        int sum = 0;
        for (Track track : tracks) sum += track.hidden ? 0 : track.seconds; // before
        // after: for (Iterator<Track> each = new Visible(tracks.iterator()); each.hasNext();) sum += each.next().seconds;
        return sum;
    }

    public static void main(String[] args) {
        Playlist[] lists = new Playlist[8];
        for (int i = 0; i < lists.length; i++) lists[i] = new Playlist(20 + 5 * i);
        long total = 0, start = System.nanoTime();
        for (int i = 0, n = Integer.getInteger("n", 20_000); i < n; i++) total += lists[i & 7].seconds();
        System.out.println((System.nanoTime() - start) / 1_000_000 + " ms " + total);
    }
}
