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
JDK 8 or older|echo "Error: VM option 'PrintMethodData' is develop" >&2; exit 1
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
