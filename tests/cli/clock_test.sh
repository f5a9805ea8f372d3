# shellcheck shell=bash
# Paired timing, end to end. Each change is of several times, and the counts see none of them.

export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.com GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.com

FAST=100 SLOW=60000

# searcher FOLDER LENGTH [MORE_CODE]: app.js, whose time is in a built-in function on line 3.
searcher() {
    mkdir -p "$1"
    cat >"$1/app.js" <<JS
const items = new Array($2).fill(1);
function lacks(item) {
  return !items.includes(item);
}
let count = 0;
for (let i = 2; i < 20000; i++) count += lacks(i);
${3:-}
JS
}

first_change() { jq -r '.changes[0] | "\(.kind) \(.severity) \(.file):\(.line)"' stdout; }

test_two_folders_are_timed_and_the_line_is_named() {
    searcher old $FAST
    searcher new $SLOW
    expect_status 1 profdiff --format json old new -- node app.js
    expect_equal "$(jq -c '[.decided_by, .impact < 0.02, .measured.low > 0.02]' stdout)" '["clock",true,true]'
    expect_equal "$(first_change)" 'time regression new/app.js:3'
    expect_status 0 profdiff --time 0 old new -- node app.js
    expect_in stdout 'Nothing was timed.'
}

test_a_gain_on_the_jvm_is_measured_at_its_line() {
    for side in old:120000 new:10; do
        mkdir "${side%:*}"
        cat >"${side%:*}/Copy.java" <<JAVA
public class Copy {
    static byte[] from = new byte[${side#*:}], to = from.clone();
    static void copy() {
        System.arraycopy(from, 0, to, 0, from.length);
    }
    public static void main(String[] args) { for (int i = 0; i < 300000; i++) copy(); }
}
JAVA
        javac "${side%:*}/Copy.java"
    done
    expect_status 0 profdiff --format json --include 'Copy*' old new -- java Copy
    expect_equal "$(jq -c '[.decided_by, .measured.high < 0]' stdout)" '["clock",true]'
    expect_equal "$(jq -r '.changes[0] | "\(.severity) \(.method)"' stdout)" 'improvement Copy.copy()void'
}

test_a_copy_in_the_jdk_is_one_finding_at_its_call_and_not_at_the_boxing() {
    for side in 'old:queue.size() - 1' new:0; do
        mkdir "${side%:*}"
        cat >"${side%:*}/Line.java" <<JAVA
public class Line {
    static long drain(java.util.List<Integer> queue) {
        long sum = 0;
        for (int i = 0; i < 6000; i++) queue.add(i & 127);
        while (!queue.isEmpty())
            sum += queue.remove(${side#*:});
        return sum;
    }
    public static void main(String[] args) { for (int i = 0; i < 600; i++) drain(new java.util.ArrayList<>()); }
}
JAVA
        javac "${side%:*}/Line.java"
    done
    local leads='[.changes[] | select(.cause == null and .severity == "regression") | .line]'
    expect_status 1 profdiff --format json old new -- java Line
    expect_equal "$(jq -c "$leads" stdout)" '[6]'
    expect_status 1 profdiff --time 0 --format json old new -- java Line
    expect_equal "$(jq -c "$leads" stdout)" '[6]'
}

test_a_shared_file_is_timed_in_turns_and_a_sleep_counts() {
    # It fails if the other side is running.
    local lock="const fs = require('fs'); fs.mkdirSync('$PWD/lock'); process.on('exit', () => fs.rmdirSync('$PWD/lock'));"
    searcher old $FAST "$lock setTimeout(() => {}, 1);"
    searcher new $FAST "$lock setTimeout(() => {}, 700);"
    expect_status 1 profdiff old new -- node app.js
    expect_in stdout 'The clock decided.'
    expect_in stdout 'timed in turns'
    expect_not_in stdout 'failed when both'
    [ ! -e lock ] || fail 'a run was cut short'
}

test_waiting_in_a_build_tool_is_not_the_programs() {
    searcher old $FAST
    searcher new $SLOW
    echo "require('child_process').execSync('sleep 0.5 && node app.js');" | tee old/yarn.js >new/yarn.js
    expect_status 1 profdiff old new -- node yarn.js
    expect_not_in stdout 'timed in turns'
}

test_a_lock_leads_and_not_the_wait_for_its_threads() {
    for side in old:this new:Pool.class; do
        mkdir "${side%:*}"
        cat >"${side%:*}/Pool.java" <<JAVA
public class Pool extends Thread {
    void call() throws Exception { synchronized (${side#*:}) { Thread.sleep(20); } }
    public void run() { try { for (int i = 0; i < 8; i++) call(); } catch (Exception e) { } }
    public static void main(String[] args) throws Exception {
        Pool[] pool = new Pool[12];
        for (int i = 0; i < 12; i++) (pool[i] = new Pool()).start();
        for (Pool each : pool) each.join();
    }
}
JAVA
        javac "${side%:*}/Pool.java"
    done
    expect_status 1 profdiff --format json old new -- java Pool
    expect_equal "$(first_change)" 'time regression new/Pool.java:2'
}

test_a_command_that_cannot_be_timed_leaves_the_counts_to_decide() {
    searcher old $FAST
    searcher new $SLOW 'if (!process.env.NODE_V8_COVERAGE) process.exit(3);'
    expect_status 0 profdiff old new -- node app.js
    expect_in stdout 'not timed: on the new side, node failed with exit status 3'
    expect_status 2 profdiff old missing -- node app.js
    expect_in stderr 'missing: No such file'
    expect_status 2 profdiff old new -- node absent.js
    expect_in stderr 'old: node failed'
    expect_status 2 profdiff --time soon old new -- node app.js
    expect_in stderr 'seconds from 0'
}

# A repository in ./repo with a blessed suite, whose builds leave a line in ../builds.
blessed_repository() {
    mkdir repo tmp
    export TMPDIR=$PWD/tmp
    searcher repo $FAST
    echo "{build: [sh, -c, 'echo >>$PWD/builds'], tests: [{name: t, record: [node, app.js]}]}" >repo/proftest.yaml
    cd repo || exit
    printf 'stdout\nstderr\n' >.gitignore
    git init -q
    proftest --bless >/dev/null
    git add . && git commit -qm first
    : >../builds
}

test_a_baselines_commit_is_timed_and_a_bless_accepts_the_slowdown() {
    blessed_repository
    echo words >notes.txt
    git add . && git commit -qm notes
    expect_status 0 proftest
    expect_equal "$(cat stdout ../builds | wc -l)" 3 # a result, the totals and one build
    searcher . $SLOW
    expect_status 1 proftest --junit ../junit.xml
    expect_in stdout 'app.js:3: regression: more time'
    expect_in ../junit.xml 'Measured time: +'
    expect_status 0 proftest --bless
    expect_in stdout 'BLESS t'
    git commit -qam slower
    expect_status 0 proftest
    expect_not_in stdout 'Measured'
    expect_equal "$(git worktree list | wc -l) $(ls ../tmp)" '1 '
}

test_a_commit_that_the_baseline_does_not_describe_is_not_timed() {
    blessed_repository
    searcher . $SLOW
    git commit -qa --amend -m 'edited after the bless'
    searcher . $FAST '// edited again'
    expect_status 0 proftest
    expect_in stdout 'not timed: git has no commit with the code that the baseline describes'
}

test_ctrl_c_during_the_timing_leaves_nothing() {
    blessed_repository
    searcher . $FAST "if (!process.env.NODE_V8_COVERAGE) { require('fs').writeFileSync('$TMPDIR/../id', String(process.pid)); setTimeout(() => {}, 1e6); }"
    local status=0
    set -m # or the shell would have it ignore Ctrl-C
    proftest --against HEAD --time 600 >/dev/null 2>&1 &
    wait_until test -s ../id
    kill -INT $!
    wait $! || status=$?
    expect_equal "$status $(git worktree list | wc -l) $(ls ../tmp)" '130 1 '
    if kill -0 "$(cat ../id)" 2>/dev/null; then fail 'the command is still running'; fi
}
