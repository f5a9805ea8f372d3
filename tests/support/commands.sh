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
