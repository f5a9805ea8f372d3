# shellcheck shell=bash

server() {
    cat >Server.java <<'JAVA'
public class Server {
    static int serve(int request) { return request % 3 == 0 ? 1 : 2; }
    public static void main(String[] args) throws Exception {
        for (int request = 0; request < 5000; request++) serve(request);
        System.out.println("ready " + System.getProperty("mine") + " " + System.in.read());
        if (args.length == 0) Thread.sleep(60_000);
        System.exit(Integer.parseInt(args[0]));
    }
}
JAVA
    javac Server.java
    mkdir 'tmp dir'
    export TMPDIR="$PWD/tmp dir"
}

test_classes_stay_loaded_in_a_full_code_cache_unless_the_user_says_otherwise() {
    server
    local command=(profrecord -o out.prof -- java -XX:+PrintFlagsFinal Server 0)
    # shellcheck disable=SC2016 # it is awk's
    local values='$2 ~ /^(ClassUnloading|ReservedCodeCacheSize)$/ { printf "%s ", $4 }'
    expect_status 0 "${command[@]}" <<<A
    expect_equal "$(awk "$values" stdout)" 'false 251658240 '
    JAVA_TOOL_OPTIONS='-XX:+ClassUnloading -XX:ReservedCodeCacheSize=64m' \
        expect_status 0 "${command[@]}" <<<A
    expect_equal "$(awk "$values" stdout)" 'true 67108864 '
}

test_runs_and_jvms_are_merged_and_streams_stay_the_programs() {
    server
    JAVA_TOOL_OPTIONS=-Dmine=kept expect_status 0 profrecord -o out.prof --runs 2 --include 'Server*' \
        -- sh -c 'java -version; java Server 0; java Server 0' <<<A
    expect_equal "$(head -1 stdout) $(wc -l <stdout)" 'ready kept 65 4'
    expect_in out.prof 'runs: 2'
    expect_in out.prof 'invocations: 20000'
    expect_in out.prof 'mode: level3'
    expect_equal "$(ls -A "$TMPDIR")" ''
    expect_status 0 profrecord -o out.prof --tiered java Server 0
    expect_in out.prof 'mode: tiered'
}

test_a_build_tools_jvm_is_left_out() {
    server
    expect_status 0 profrecord -o out.prof -- sh -c 'javac Server.java && java Server 0'
    expect_in stderr 'left out 1 JVM'
    expect_not_in out.prof com.sun.tools.javac
    expect_status 0 profrecord -o out.prof --all-jvms -- sh -c 'javac Server.java && java Server 0'
    expect_in out.prof com.sun.tools.javac
}

test_failures_are_explained_and_leave_the_old_output() {
    server
    echo old >out.prof
    while IFS='|' read -r reason command; do
        expect_status 2 profrecord -o out.prof -- sh -c "$command" </dev/null
        expect_in stderr "$reason"
    done <<'CASES'
exit status 3|java Server 3
started no HotSpot JVM|true
-Xint switches profiling off|java -Xint Server 0
TieredStopAtLevel|java -XX:TieredStopAtLevel=1 Server 0
-XX:-PrintMethodData|java -XX:-PrintMethodData Server 0
-XX:LogFile|java -XX:LogFile=own.log Server 0
it was killed|java Server >killed & until [ -s killed ]; do sleep 0.1; done; kill -9 $!; wait
CASES
    expect_status 2 profrecord -o out.prof -- no-such-program
    expect_in stderr 'cannot run no-such-program'
    expect_status 2 profrecord -o missing/out.prof -- touch ran
    expect_equal "$(cat out.prof) $(ls -A "$TMPDIR")" 'old '
    [ ! -e ran ] || fail 'the command ran though its output could not be written'
}

test_a_forked_test_jvm_is_preferred_and_a_bad_one_can_be_skipped() {
    server
    jar -cfe surefirebooter1.jar Server Server.class
    expect_status 0 profrecord -o out.prof -- sh -c 'java -Xint Server 0; java -jar surefirebooter1.jar 0'
    expect_in out.prof 'invocations: 5000'
    expect_status 2 profrecord -o out.prof -- sh -c 'java -Xint Server 0; java Server 0'
    expect_status 0 profrecord -o out.prof --skip-bad -- sh -c 'java -Xint Server 0; java Server 0'
    expect_in stderr 'skipped: the JVM'
}

test_a_server_stopped_by_a_signal_yields_its_profile() {
    server
    for attempt in 'INT exec java Server' 'TERM java Server; true'; do
        rm -f out.prof log
        profrecord -o out.prof --runs 3 -- sh -c "${attempt#* }" >log 2>&1 &
        wait_until grep -qs ready log
        kill "-${attempt%% *}" $!
        wait $!
        expect_in out.prof 'Server.serve(int)int'
        expect_in out.prof 'runs: 1'
    done
}

test_ctrl_c_at_a_terminal_yields_the_profile() {
    server
    { wait_until grep -qs ready terminal && printf '\3' && wait_until test -e out.prof; } |
        on_terminal 'exec profrecord -o out.prof -- java Server </dev/null'
    expect_in out.prof 'Server.serve(int)int'
}

shapes() {
    cat >Shapes.java <<'JAVA'
public class Shapes {
    interface Shape { int sides(); }
    static int sides(Shape shape) { return shape.sides(); }
    static int first(int n) { int[] pair = {n, n}; return pair[0]; }
    public static void main(String[] args) {
        Shape[] shapes = {() -> 3, () -> 4, () -> 5};
        int kinds = Integer.parseInt(args[0]), sum = 0;
        for (int i = 0; i < 30000; i++) sum += sides(shapes[i % kinds]) + first(i);
        System.out.println(sum);
    }
}
JAVA
    javac Shapes.java
}

# section FILE METHOD TAG: its entries that have a bci, as "KEY COUNT".
section() {
    jq -r --arg method "$2" --arg tag "$3" '[.methods[] | select(.name | startswith($method))
        | .sections[] | select(.tag == $tag and .index != null) | "\(.key) \(.count)"] | join(", ")' "$1"
}

test_the_compilers_decisions_override_the_prediction_and_repeat() {
    shapes
    expect_status 0 profrecord -o one.json --compiler --include 'Shapes*' java Shapes 3
    expect_equal "$(section one.json Shapes.sides decisions)" 'table 30000'
    expect_equal "$(section one.json Shapes.sides cost)" 'itable 30000'
    expect_equal "$(section one.json Shapes.first decisions)" 'removed 30000'
    expect_equal "$(section one.json Shapes.first cost)" ''
    expect_equal "$(jq '.producer.records | any(. == "decisions")' one.json)" true
    expect_status 0 profrecord -o two.json --compiler --include 'Shapes*' java Shapes 3
    expect_same one.json two.json

    # Each JVM gets the decisions of its own counterpart, though they start in another order.
    expect_status 0 profrecord -o both.json --compiler -- sh -c \
        'if mkdir ran; then java Shapes 1; java Shapes 3; else java Shapes 3; java Shapes 1; fi'
    expect_equal "$(section both.json Shapes.sides cost)" 'itable 30000'
    expect_equal "$(section both.json Shapes.sides decisions)" 'inlined 29744, table 30000'

    expect_status 2 profrecord -o out.json --compiler java -XX:TieredStopAtLevel=3 Shapes 1
    expect_in stderr 'switches C2 off'
    expect_status 2 profrecord -o out.json --compiler -- sh -c 'rmdir ran || exit 0; java Shapes 1'
    expect_in stderr 'no counterpart'
    expect_status 2 profrecord -o out.json --compiler -- sh -c 'mkdir ran && java Shapes 1'
    expect_in stderr 'in the run for --compiler: sh failed'
}

test_a_users_log_with_a_dump_gives_counts_and_decisions() {
    shapes
    java -XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:+PrintMethodData -XX:LogFile=own.log \
        -Xbatch Shapes 3 >/dev/null
    expect_status 0 profdump -o own.json --format json own.log
    expect_in <(section own.json Shapes.sides decisions) table
    expect_in own.json 'invokeinterface Shapes'
}

test_any_temporary_folder_serves_and_the_output_stays_the_same() {
    shapes
    java Shapes 3 >plain
    for name in "a:b c'd" 'a"b:%p' "a'b\"c"; do
        mkdir "$name"
        TMPDIR=$PWD/$name expect_status 0 profrecord -o out.json java Shapes 3
        expect_same plain stdout
        expect_equal "$(grep -vc '^Picked up' stderr)" 0
        expect_equal "$(jq '.producer.records | any(. == "classes")' out.json)" true
        expect_equal "$(ls -A "$name")" ''
    done
}

test_objects_and_stack_traces_cost_only_where_compiled_code_makes_them() {
    cat >Pairs.java <<'JAVA'
public class Pairs {
    static class Pair { int left; int left() { return left; } }
    static int read(int n) { Pair pair = new Pair(); pair.left = n; return pair.left(); }
    static int first(int[] cells) { try { return cells[0]; } catch (NullPointerException e) { return 0; } }
    public static void main(String[] args) {
        int[] cells = {1};
        for (int i = 0; i < 20000; i++) cells[0] = read(i) + first(i % 2 == 0 ? cells : null);
    }
}
JAVA
    javac Pairs.java
    expect_status 0 profrecord -o fast.json --include 'Pairs*' java Pairs
    expect_equal "$(section fast.json Pairs.read cost)" 'local 20000'
    expect_equal "$(section fast.json Pairs.first cost)" 'implicit 10000'
    expect_status 0 profrecord -o slow.json --include 'Pairs*' -- \
        java -XX:-OmitStackTraceInFastThrow -XX:-DoEscapeAnalysis Pairs
    expect_equal "$(section slow.json Pairs.read cost)" 'object 20000'
    expect_equal "$(section slow.json Pairs.first cost)" 'implicit 10000, trace 10000'
    expect_status 0 profrecord -o logged.json --compiler --include 'Pairs*' java Pairs
    expect_equal "$(section logged.json Pairs.read decisions | grep -o 'removed.*0')" 'removed 20000'
}

test_locks_atomic_updates_and_volatile_stores_count_once_each() {
    cat >Shared.java <<'JAVA'
import java.util.concurrent.atomic.*;
public class Shared {
    static class Base { volatile int seen; int plain; void set(int n) { seen = n; } }
    static class Cell extends Base { synchronized int get() { return plain; } }
    static class Hider extends Base { int seen; }
    static final Hider HIDER = new Hider();
    static final Cell CELL = new Cell();
    static final AtomicLong COUNT = new AtomicLong();
    static final AtomicBoolean FLAG = new AtomicBoolean();
    static synchronized void method(int n) { CELL.plain = n; }
    static void block(int n) { synchronized (CELL) { CELL.plain = n; } }
    static void getter(int n) { CELL.plain = n + CELL.get(); }
    static void store(int n) { CELL.seen = n; }
    static void setter(int n) { CELL.set(n + 1); }
    static void hidden(int n) { HIDER.seen = n; }
    static void local(int n) { CELL.plain = new StringBuffer().append('a').append('b').length(); }
    static void own(int n) { Cell cell = new Cell(); synchronized (cell) { cell.plain = n; } }
    static void escaped(int n) { Cell cell = new Cell(); last = cell; synchronized (cell) { cell.plain = n; } }
    static Cell last;
    static void load(int n) { CELL.plain = n + CELL.seen; }
    static void unsafe(int n) { COUNT.addAndGet(n); }
    static void handle(int n) { FLAG.compareAndSet(n < 0, false); }
    public static void main(String[] args) {
        for (int i = 0; i < 200000; i++) { method(i); block(i); getter(i); store(i); setter(i); load(i); unsafe(i); handle(i); }
        for (int i = 0; i < 200000; i++) { hidden(i); local(i); own(i); escaped(i); }
    }
}
JAVA
    javac Shared.java
    expect_status 0 profrecord -o run.json --include 'Shared.*' java Shared
    expect_equal "$(jq -r '[.methods[] | (.name | split("(")[0][7:]) as $name | .sections[]?
        | select((.key | IN("monitor", "atomic", "volatile")) and .count > 1000)
        | "\($name) \(.key) \(.count / 10000 | round)"] | sort | join(", ")' run.json)" \
        'block monitor 20, escaped monitor 20, getter monitor 20, handle atomic 20, method monitor 20, setter volatile 20, store volatile 20, unsafe atomic 20'
}

test_a_lambdas_class_does_not_head_the_cost_of_its_body() {
    cat >Cache.java <<'JAVA'
public class Cache {
    static int work(int n) { int sum = 0; for (int i = 0; i < 999; i++) sum += i * n; return sum; }
    public static void main(String[] args) {
        java.util.Map<Integer, Integer> known = new java.util.HashMap<>();
        for (int i = 0, keys = Integer.parseInt(args[0]); i < 50000; i++) known.computeIfAbsent(i % keys, Cache::work);
    }
}
JAVA
    javac Cache.java
    for keys in 90 50000; do profrecord -o $keys.prof --include 'Cache*' java Cache $keys; done
    expect_status 1 profdiff --format json 90.prof 50000.prof
    expect_equal "$(jq -r '.changes[0] | "\(.method) \(.line)"' stdout)" 'Cache.work(int)int 2'
}

test_recursion_costs_the_same_through_a_helper() {
    cat >Chain.java <<'JAVA'
public class Chain {
    static int direct(int n) { return n == 0 ? 0 : n + direct(n - 1); }
    static int mutual(int n) { return n == 0 ? 0 : helper(n); }
    static int helper(int n) { return n + mutual(n - 1); }
    public static void main(String[] args) {
        for (int i = 0; i < 2000; i++) { direct(100); mutual(100); }
        for (int i = 1; i < 200000; i++) once(-i);
    }
    static int once(int n) { return n < 0 ? once(-n) : n; }
}
JAVA
    javac Chain.java
    expect_status 0 profrecord -o run.json --include 'Chain*' java Chain
    expect_equal "$(jq -c '[.methods[].sections[]? | select(.key == "recursive") | .count / 10000 | round] - [0]' run.json)" '[10,10]'
    expect_status 0 profrecord -o log.json --compiler --include 'Chain.direct*' -- java -Xbatch Chain
    expect_equal "$(jq -c '[.methods[].sections[] | select(.key | IN("recursive", "called")) | .count / 10000 | round]' log.json)" '[10,10]'
}

test_a_shared_library_method_is_divided_by_the_lengths_of_its_varargs() {
    cat >Keys.java <<'JAVA'
import java.util.Objects;
public class Keys {
    static int one(String a) { return Objects.hash(a); }
    static int four(String a) { return Objects.hash(a, a, a, a); }
    public static void main(String[] args) {
        for (int i = 0; i < 50000; i++) { one("a"); four("a"); }
    }
}
JAVA
    javac Keys.java
    expect_status 0 profrecord -o run.json --include 'Keys*' java Keys
    expect_equal "$(jq '[.methods[] | select(.name | test("one|four")) | .sections[]
        | select(.tag == "outside" and .key == "bytecodes") | .count] | max / min | round' run.json)" 4
}

# switches FOLDER FIRST_CONSTANT FIRST_CASE: a program whose switches have those in front.
switches() {
    mkdir "$1"
    cat >"$1/Menu.java" <<JAVA
public class Menu {
    enum Size { $2 SMALL, LARGE }
    static int price(String dish) {
        switch (dish) { $3 case "soup": return 4; case "Aa": return 5; case "BB": return 6; default: return 7; }
    }
    static int grams(Size size) {
        switch (size) { ${2:+case TINY: return 1;} case LARGE: return 500; case SMALL: return 200; default: return 0; }
    }
    public static void main(String[] dishes) {
        for (int i = 0; i < 90000; i++)
            price(dishes[i % dishes.length] + "".repeat(grams(i % 9 == 0 ? Size.LARGE : Size.SMALL)));
    }
}
JAVA
    javac -d "$1" "$1/Menu.java"
}

test_switch_arms_are_known_by_their_labels() {
    switches old '' ''
    switches new 'TINY,' 'case "tea": return 2;'
    profrecord --include 'Menu.[pg]*' -o old.prof -- java -cp old Menu soup soup Aa
    profrecord --include 'Menu.[pg]*' -o new.prof -- java -cp new Menu soup soup Aa
    profrecord --include 'Menu.[pg]*' -o other.prof -- java -cp new Menu BB BB Aa
    expect_status 0 profdump old.prof
    expect_in stdout '"soup"'
    expect_in stdout LARGE
    expect_status 0 profdiff --fail-on regression,change,improvement old.prof new.prof
    expect_status 1 profdiff --fail-on change old.prof other.prof
    expect_in stdout '"BB"'
}

test_the_vms_own_output_is_passed_on_once_and_without_the_dump() {
    shapes
    local flags=(-XX:+PrintCodeCache '-XX:CompileCommand=dontinline,Shapes::<init>')
    java "${flags[@]}" Shapes 1 | grep -v 'CodeCache\|CodeHeap\|bounds\|blobs\|count=\|ompilation: ' | sort >plain
    expect_status 0 profrecord -o out.prof java "${flags[@]}" Shapes 1
    expect_equal "$(grep -c '^CodeCache: size' stdout)" 1
    expect_same plain <(grep -v 'CodeCache\|bounds\|blobs\|count=\|ompilation: ' stdout | sort)
    profrecord -o kept.prof java "${flags[@]}" Shapes 1 >/dev/full 2>stderr
    expect_in stderr "the VM's own output is lost"
    expect_in kept.prof Shapes.sides
    expect_status 0 profrecord -o out.prof java -XX:+DisplayVMOutput "${flags[@]}" Shapes 1
    expect_equal "$(grep -c '^CodeCache: size' stdout)" 1
    expect_status 0 profrecord -o out.prof java -XX:+DisplayVMOutputToStderr "${flags[@]}" Shapes 1
    expect_equal "$(grep -c '^CodeCache: size' stdout stderr | xargs)" 'stdout:0 stderr:1'
}

test_a_jvm_without_the_variable_is_warned_of() {
    server
    # It waits for its input, which comes once the warning has.
    # shellcheck disable=SC2094
    { wait_until grep -qs 'not recorded' log && echo A; } | profrecord -o out.prof -- sh -c \
        "java Server 0 </dev/null; env -i $(command -v java) Server 0" >output 2>log
    expect_equal "$(grep -c 'is a JVM that is not recorded, since its JAVA_TOOL_OPTIONS was cleared' log)" 1
    expect_in out.prof 'invocations: 5000'
}

# has_slept PID TIMES
has_slept() {
    [ "$(awk '/^voluntary_ctxt_switches/ { print $2 }' "/proc/$1/status")" -ge "$2" ]
}

test_a_jvm_with_the_variable_is_not_warned_of() {
    server
    profrecord -o out.prof -- java Server >output 2>log &
    wait_until grep -qs ready output
    # profrecord sleeps between its looks at the processes. The JVM stays for twenty more of them.
    wait_until has_slept $! "$(awk '/^voluntary_ctxt_switches/ { print $2 + 20 }' "/proc/$!/status")"
    kill -TERM $!
    wait $!
    expect_in out.prof 'invocations: 5000'
    expect_not_in log warning
}

test_a_signal_during_a_later_run_keeps_the_finished_ones() {
    server
    for later in 'echo ready; exec sleep 60' 'exec java Server'; do
        rm -rf out.prof log one two
        profrecord -o out.prof --runs 5 -- sh -c \
            "if mkdir one || mkdir two; then java Server 0 >/dev/null; else $later; fi" >log 2>&1 &
        wait_until grep -qs ready log
        kill -TERM $!
        wait $!
        expect_in log 'run 3 was stopped, and is left out'
        expect_in out.prof 'runs: 2'
        expect_in out.prof 'invocations: 10000'
    done
}

test_a_temporary_folder_without_room_is_blamed() {
    server
    echo old >out.prof
    for option in --runs=1 --skip-bad; do
        expect_status 2 bash -c "ulimit -f 40; exec profrecord -o out.prof $option java Server 0"
        expect_in stderr 'the temporary folder has no room for the profile: File too large; set TMPDIR'
        expect_not_in stderr SIGKILL
    done
    expect_equal "$(cat out.prof)" old
}
