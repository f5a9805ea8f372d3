import java.io.PrintStream;
import java.lang.reflect.Executable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jdk.vm.ci.meta.MetaAccessProvider;
import jdk.vm.ci.meta.ProfilingInfo;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.runtime.JVMCI;

/**
 * Usage: PrintProfiles OUT MAIN_CLASS [ARGUMENT...]
 *
 * <p>Runs a program, then writes the JVMCI text of its main class and the classes nested in it.
 * The script "run" beside this file has the flags that it needs.
 */
public class PrintProfiles {
    static void collect(Class<?> type, List<Executable> found) {
        found.addAll(Arrays.asList(type.getDeclaredConstructors()));
        found.addAll(Arrays.asList(type.getDeclaredMethods()));
        for (Class<?> nested : type.getDeclaredClasses()) {
            collect(nested, found);
        }
    }

    public static void main(String[] args) throws Exception {
        Class<?> program = Class.forName(args[1]);
        Object arguments = Arrays.copyOfRange(args, 2, args.length);
        program.getMethod("main", String[].class).invoke(null, arguments);

        List<Executable> executables = new ArrayList<>();
        collect(program, executables);
        MetaAccessProvider vm = JVMCI.getRuntime().getHostJVMCIBackend().getMetaAccess();
        try (PrintStream out = new PrintStream(args[0], "UTF-8")) {
            for (Executable executable : executables) {
                ResolvedJavaMethod method = vm.lookupJavaMethod(executable);
                ProfilingInfo profile = method.getProfilingInfo();
                if (profile.getCodeSize() > 0) {
                    out.printf("=== %s::%s%s codeSize=%s mature=%b\n%s\n",
                            executable.getDeclaringClass().getName(), method.getName(),
                            method.getSignature().toMethodDescriptor(), profile.getCodeSize(),
                            profile.isMature(), profile.toString(method, "\n"));
                }
            }
        }
    }
}
