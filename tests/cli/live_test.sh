# shellcheck shell=bash
# profrecord --pid. LIVE_JAVA names another JDK's java.

# The records of Served without what only one of the two sources has.
served_methods() {
    profdump --format json --include 'Served*' --exclude 'Served.main*' "$1" | node -e '
        const dropped = ["line", "sections", "deoptimizations"];
        const { methods } = JSON.parse(require("fs").readFileSync(0, "utf8"));
        console.log(JSON.stringify(methods, (key, value) => dropped.includes(key) ? undefined : value, 1));'
}

test_a_running_jvm_gives_what_its_exit_dump_does() {
    javac -J-XX:TieredStopAtLevel=1 --release 11 -d . "$ROOT/tests/cli/Served.java"
    SECRET=from-the-environment "${LIVE_JAVA:-java}" -XX:+UnlockDiagnosticVMOptions -XX:+PrintMethodData -Xbatch \
        -cp . Served from-the-arguments >dump.txt &
    local jvm=$!
    trap 'touch rest stop; wait' EXIT
    wait_until test -e warm
    profrecord --pid $jvm --seconds 1 -o busy.prof 2>warnings || true
    if grep -q 'may not be read' warnings; then
        left_out "$(cat warnings)"
        return
    fi
    if grep -q 'time is not sampled' warnings; then
        left_out "$(cat warnings)"
    else
        grep -q 'running.*Served\.price' busy.prof || fail "no time in Served.price: $(cat warnings)"
    fi
    expect_not_in busy.prof from-the-
    touch rest
    wait_until test -e resting
    profrecord --pid $jvm --seconds 0 -o idle.prof
    touch stop
    wait $jvm
    served_methods idle.prof >read.json
    served_methods dump.txt >dumped.json
    expect_in read.json "invokeinterface Served\$Item.cost"
    expect_same read.json dumped.json
    grep -q 'Item.cost.*line: 18' idle.prof || fail "the call is not on line 18"
    expect_status 2 profrecord --pid $jvm -o ended.prof
    expect_in stderr "process $jvm: it has ended"
}

left_out() {
    echo "left out: $*" >&2
}

test_a_process_that_is_no_jvm_is_refused() {
    expect_status 2 profrecord --pid $$ -o out.prof
    expect_in stderr 'it is no HotSpot JVM'
    [ ! -e out.prof ] || fail 'it wrote a profile'
}

test_options_that_do_not_go_with_a_pid_are_refused() {
    expect_status 2 profrecord --pid $$ -o out.prof -- true
    expect_in stderr 'takes no command'
    expect_status 2 profrecord --pid $$ --runs 2 -o out.prof
    expect_in stderr 'no option for running one'
    expect_status 2 profrecord --seconds 1 -o out.prof -- true
    expect_in stderr '--seconds needs --pid'
    expect_status 2 profrecord --pid $$ --seconds soon -o out.prof
    expect_in stderr "not 'soon'"
}
