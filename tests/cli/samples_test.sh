# shellcheck shell=bash
# The samples that a recording keeps. Each change is of many times, and no count shows it.

unset PROFTOOLS_SAMPLES

# searcher LENGTH [MORE_CODE]: app.js, whose time is in a built-in function on line 3.
searcher() {
    cat >app.js <<JS
const items = new Array($1).fill(1);
function lacks(item) {
  return !items.includes(item);
}
let count = 0;
for (let i = 2; i < 20000; i++) count += lacks(i);
${2:-}
JS
}

has_samples() { grep -q 'tag: "sampling"' "$1"; }

test_a_baseline_without_history_fails_by_samples_and_a_bless_then_holds() {
    searcher 15000
    printf '%s\n' 'tests:' '- {name: app, record: [node, app.js]}' >proftest.yaml
    expect_status 0 proftest --bless
    cp baselines/app.baseline first
    expect_status 0 proftest --bless
    expect_same baselines/app.baseline first
    searcher 200000 'console.log("once"); new RegExp(["sec", "ret"].join("") + "(a+)+b").test("secret" + "a".repeat(21));'
    expect_status 0 profrecord -o new.prof -- node app.js
    expect_equal "$(cat stdout stderr)" once
    expect_in new.prof RegExp
    expect_not_in new.prof 'secret(a'
    expect_status 1 profdiff --format json first new.prof
    expect_equal "$(jq -r '"\(.decided_by) \(.changes[0] | "\(.file):\(.line)")"' stdout)" 'samples app.js:3'
    expect_status 0 profdump --explain lacks new.prof
    expect_in stdout 'of the time: '
}

test_a_command_runs_again_only_with_the_same_input() {
    local copy='function f() {} f(); fs.appendFileSync("seen", "[" + fs.readFileSync(0) + "]");'
    echo "const fs = require('fs'); $copy" >app.js
    printf data >input
    expect_status 0 profrecord -o file.prof -- node app.js <input
    expect_equal "$(cat seen)" '[data][data]'
    has_samples file.prof
    rm seen
    { sleep 0.2 && printf data; } | expect_status 0 profrecord -o pipe.prof -- node app.js
    expect_in stderr 'it read its standard input'
    expect_status 0 profrecord -o once.prof --no-samples -- node app.js <input
    expect_equal "$(cat seen)" '[data][data]'
    if has_samples pipe.prof || has_samples once.prof; then fail 'a single run has samples'; fi
}

test_a_second_run_that_fails_costs_only_the_samples() {
    echo 'function f() {} f(); require("fs").mkdirSync("made");' >app.js
    expect_status 0 profrecord -o out.prof -- node app.js
    expect_in stderr 'counts but no samples'
    expect_in out.prof app.js:f
}

test_the_bytes_of_arrays_are_found_without_a_constant_length() {
    for length in 1000 16000; do
        printf '%s\n' 'public class Packets {' "static int length = $length; static byte[] last;" \
            'static void receive() { last = new byte[length]; }' \
            'public static void main(String[] args) { for (int i = 0; i < 30000; i++) receive(); } }' >Packets.java
        javac Packets.java
        profrecord -o $length.prof --include 'Packets*' -- java -cp . Packets
    done
    expect_status 1 profdiff 1000.prof 16000.prof
    expect_in stdout 'Packets.java:3: regression: more bytes of arrays'
}
