# shellcheck shell=bash
# Assertions for the command tests. run-commands loads this file, then calls each test_* function
# in an empty folder of its own, with `set -e`, the commands on PATH and the checkout in $ROOT.

fail() {
    printf '%s\n' "$*" >&2
    exit 1
}

# expect_status STATUS COMMAND...: runs the command, leaving its output in ./stdout and ./stderr.
expect_status() {
    local expected=$1 actual=0
    shift
    "$@" >stdout 2>stderr || actual=$?
    [ "$actual" = "$expected" ] ||
        fail "exit $actual, expected $expected: $*"$'\n'"$(head -c 4000 stdout stderr)"
}

# expect_in FILE TEXT
expect_in() {
    grep -qF -- "$2" "$1" || fail "$1 lacks '$2':"$'\n'"$(head -c 4000 "$1")"
}

# expect_not_in FILE TEXT
expect_not_in() {
    [ -f "$1" ] || fail "$1 does not exist"
    if grep -qF -- "$2" "$1"; then fail "$1 holds '$2':"$'\n'"$(head -c 4000 "$1")"; fi
}

# expect_equal ACTUAL EXPECTED
expect_equal() {
    [ "$1" = "$2" ] || fail "got '$1', expected '$2'"
}

# expect_same FILE FILE
expect_same() {
    cmp -s "$1" "$2" || fail "$1 and $2 differ:"$'\n'"$(diff -a "$1" "$2" | head -40)"
}

# branch_profile TAKEN: a profile whose one branch is taken that often in 10,000.
branch_profile() {
    printf 'profile: 1\nfamily: jvm\nmethods:\n- name: "a.B.f()void"\n  invocations: 10000\n'
    printf '  sites: [{kind: branch, index: 7, op: ifeq, count: 10000, taken: %s}]\n' "$1"
}

# tolls FOLDER [SED_SCRIPT]: compiles examples/Tolls.java, edited, from FOLDER/Tolls.java into FOLDER.
tolls() {
    mkdir -p "$1"
    sed "${2:-}" "$ROOT/examples/Tolls.java" >"$1/Tolls.java"
    javac -d "$1" "$1/Tolls.java"
}

# The edit that makes the call in Tolls.toll megamorphic.
export MORE_TARIFFS='s/{new PerKm()}/{new PerKm(), new Flat(), new Commuter()}/'

# wait_until COMMAND...: polls it for up to a minute.
wait_until() {
    for _ in $(seq 600); do
        if "$@"; then return; fi
        sleep 0.1
    done
    fail "never true: $*"
}

# on_terminal COMMAND_LINE: runs it with a terminal, leaving all that it printed in ./terminal.
on_terminal() {
    TERM=xterm script -qec "$1" /dev/null >terminal
}
