# shellcheck shell=bash
# What proftest --init finds out by running the command.

library() {
    echo "exports.hash = n => { for (let i = 0; i < $1; i++) n = (n * 31 + i) | 0; return n; };" >lib.js
}

test_init_leaves_out_the_tests_and_says_what_it_could_not_prove() {
    mkdir test && echo '{}' >package.json && library 100
    cat >test/all.js <<'JS'
const {hash} = require('../lib.js');
function small() { for (let i = 0; i < 1000; i++) hash(i); }
function large() { for (let i = 0; i < 9000; i++) hash(i); }
small(); large();
JS
    git init -q . && git add package.json test # but not the library
    git -c user.name=t -c user.email=t@example.invalid commit -qm first
    expect_status 0 proftest --init -- node test/all.js
    expect_in proftest.yaml 'workload: [test]'
    expect_in proftest.yaml 'exclude: ["test/*"]'
    expect_in stdout 'one test, test/all.js:large, is 90% of the cost'
    expect_in stdout 'the work is estimated at only'
    expect_in stdout 'Proved: a second run passes.'
    expect_in stdout 'warning: --against HEAD does not pass'
    expect_in stdout "the test 'main' does not run at HEAD"
}

test_init_divides_by_the_turns_where_their_number_varies() {
    library 100
    # A file stands in for the clock, and gives each run more turns than the last.
    cat >bench.js <<'JS'
const fs = require('fs'), {hash} = require('./lib.js');
function turn(i) { return hash(i); }
fs.appendFileSync('runs', '.');
const turns = 5000 + 1000 * fs.statSync('runs').size;
for (let i = 0; i < turns; i++) turn(i);
JS
    expect_status 0 proftest --init -- node bench.js
    expect_in proftest.yaml 'per: "bench.js:turn"'
    expect_in stdout 'Proved: a second run passes.'
    expect_in stdout 'Not proved: --against HEAD'
}
