/** One more blending mode, which nobody uses, takes a method past the size that C2 inlines. */
public class Pixels {
    static int blend(int mode, int under, int over) {
        int red = under >> 16 & 255, green = under >> 8 & 255, blue = under & 255;
        int overRed = over >> 16 & 255, overGreen = over >> 8 & 255, overBlue = over & 255;
        if (mode == 0) {
            red = (red + overRed) / 2;
            green = (green + overGreen) / 2;
            blue = (blue + overBlue) / 2;
        } else if (mode == 1) {
            red = red * overRed / 255;
            green = green * overGreen / 255;
            blue = blue * overBlue / 255;
        } else if (mode == 2) {
            red = 255 - (255 - red) * (255 - overRed) / 255;
            green = 255 - (255 - green) * (255 - overGreen) / 255;
            blue = 255 - (255 - blue) * (255 - overBlue) / 255;
        } else if (mode == 3) {
            red = Math.min(255, red + overRed);
            green = Math.min(255, green + overGreen);
            blue = Math.min(255, blue + overBlue);
        } else if (mode == 4) {
            red = Math.max(red, overRed);
            green = Math.max(green, overGreen);
            blue = Math.max(blue, overBlue);
        // after: } else if (mode == 5) {
        // after:     red = red + overRed - 2 * red * overRed / 255;
        // after:     green = green + overGreen - 2 * green * overGreen / 255;
        // after:     blue = blue + overBlue - 2 * blue * overBlue / 255;
        }
        return red << 16 | green << 8 | blue;
    }

    static int paint(int[] row, int colour) {
        for (int x = 0; x < row.length; x++) row[x] = blend(0, row[x], colour);
        return row[0];
    }

    public static void main(String[] args) {
        int[] row = new int[200];
        for (int i = 0; i < row.length; i++) row[i] = i * 0x01030507;
        long total = 0, start = System.nanoTime();
        for (int i = 0, n = Integer.getInteger("n", 3_000); i < n; i++) total += paint(row, i * 0x010101);
        System.out.println((System.nanoTime() - start) / 1_000_000 + " ms " + total);
    }
}
