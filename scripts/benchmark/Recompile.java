import java.util.Arrays;
import javax.tools.ToolProvider;

/** Recompile SECONDS ARGUMENT...: runs javac over and over. Prints each round's middle and length, in ms. */
public class Recompile {
    public static void main(String[] arguments) {
        long end = System.currentTimeMillis() + 1000 * Long.parseLong(arguments[0]);
        String[] options = Arrays.copyOfRange(arguments, 1, arguments.length);
        for (long start; (start = System.currentTimeMillis()) < end;) {
            if (ToolProvider.getSystemJavaCompiler().run(null, null, null, options) != 0) System.exit(1);
            long length = System.currentTimeMillis() - start;
            System.out.println((start + length / 2) + " " + length);
        }
    }
}
