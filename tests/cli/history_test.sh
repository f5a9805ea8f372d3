# shellcheck shell=bash
# proftest's expectations, build, --init, --against and --bisect.

export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.com GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.com

# expecting STATUS EXPECTATION: tests run.prof against that alone.
expecting() {
    echo "tests: [{name: t, profile: [run.prof], baseline: none, expect: [$2]}]" >proftest.yaml
    expect_status "$1" proftest
}

test_expectations() {
    cat >Loom.java <<JAVA
public class Loom {
    interface Yarn { int ply(); }
    static Yarn[] yarns = {() -> 1, () -> 2, () -> 3};
    static Object kept;
    static int one(int i) { return yarns[0].ply(); }
    static int two(int i) { return yarns[i % 2].ply(); }
    static int three(int i) { return yarns[i % 3].ply(); }
    static int large(int x) { $(printf 'x = x * 31 + 7; %.0s' {1..60}) return x; }
    static void make() { kept = new Object(); }
    static void twice() { make(); make(); }
    static void parse(int i) { try { Integer.parseInt(i % 10 == 0 ? "x" : "1"); } catch (Exception e) { } }
    public static void main(String[] args) {
        for (int i = 0; i < 90000; i++) { large(one(i) + two(i) + three(i)); twice(); parse(i); }
    }
}
JAVA
    javac Loom.java
    profrecord -o run.prof --include 'Loom*' -- java Loom 2>/dev/null
    expecting 0 '{method: "Loom.one(*", is: monomorphic}, {method: "Loom.t[w]o(*", is: bimorphic}'
    [ ! -e baselines ] || fail 'a baseline was written'
    expect_status 0 proftest --check-baselines
    expecting 1 '{method: "Loom.two(*", is: monomorphic}'
    expect_in stdout 'Loom.java:6: expected Loom.two(int)int #7 to be monomorphic'
    expecting 1 '{method: "Loom.three(*", is: bimorphic}'
    # shellcheck disable=SC2016 # a nested class
    expecting 0 '{method: "Loom.two(*", op: "* Loom$Yarn.ply", is: inlined}'
    expecting 1 '{method: "Loom.three(*", is: inlined}'
    expecting 0 '{method: "Loom.main(*", op: "* Loom.one", is: inlined}'
    expecting 1 '{method: "Loom.main(*", op: "* Loom.large", is: inlined}'
    expecting 0 '{method: "Loom.one(*", allocations: 0, exceptions: 0}, {method: "Loom.twice(*", allocations: 2}'
    expecting 1 '{method: "Loom.twice(*", allocations: 1}'
    expect_in stdout 'it has 2.00'
    expecting 0 '{method: "Loom.parse(*", exceptions: 0.1}'
    expecting 1 '{method: "Loom.parse(*", exceptions: 0.05}'
    expecting 1 '{method: "Loom.four(*", is: inlined}'
    expect_in stdout 'no method matches'
    expecting 1 '{method: "Loom.one(*", op: "* Loom.none", is: inlined}'
    expecting 1 '{method: "Loom.four(*", allocations: 0}'
    for bad in '' '{method: a}' '{is: inlined}' '{method: a, is: fast}' '{method: a, allocations: -1}' '{method: a, op: b, exceptions: 0}'; do
        expecting 2 "$bad"
        expect_in stderr proftest.yaml:1:
    done
    echo 'tests: [{name: t, profile: [run.prof], expect: [{method: "Loom.two(*", is: monomorphic}]}]' >proftest.yaml
    GITHUB_WORKSPACE=${PWD%/*} expect_status 1 proftest --bless --github
    expect_in stdout "::error file=${PWD##*/}/Loom.java,line=6,"
    [ ! -e baselines ] || fail 'a failed expectation was blessed'
}

test_init_writes_a_suite_that_passes_and_then_fails() {
    tolls classes 's/^import/package com.example.road; import/'
    expect_status 2 proftest --init -- java -cp classes Missing
    [ ! -e proftest.yaml ] || fail 'a suite was written'
    expect_status 0 proftest --init -- java '-Dname=a: "b"' -cp classes com.example.road.Tolls
    expect_in proftest.yaml 'include: ["com.example.*"]'
    expect_in proftest.yaml 'budget: 2%'
    expect_status 0 proftest
    expect_status 2 proftest --init -- java -cp classes com.example.road.Tolls
    expect_in stderr 'exists already'
    mkdir perf
    expect_status 0 proftest -f perf/suite.yaml --init -- java -cp classes com.example.road.Tolls
    tolls classes "s/^import/package com.example.road; import/; $MORE_TARIFFS"
    expect_status 1 proftest -f perf/suite.yaml
    expect_in stdout 'call went megamorphic'
}

# A repository in ./repo whose build copies the file `source`, which is a profile, to out/run.prof.
project() {
    mkdir -p repo/sub tmp
    export TMPDIR=$PWD/tmp
    cd repo || exit
    git init -q
    printf 'out\nstdout\nstderr\n' >.gitignore
    cat >sub/proftest.yaml <<'YAML'
budget: 2%
build: [sh, -c, '! grep broken source && mkdir -p out && cp source out/run.prof && . ./hook']
tests: [{name: t, profile: [out/run.prof]}]
YAML
    touch sub/hook
}

# commit SUBJECT BYTECODES
commit() {
    printf 'profile: 2\nfamily: jvm\nproducer: {records: [cost]}\nmethods:\n' >sub/source
    echo "- {name: a.B.f()void, invocations: 9000, sections: [{tag: cost, key: bytecodes, count: $2}]}" >>sub/source
    git add -A
    git commit -q --allow-empty -m "$1"
}

state() {
    git status --porcelain && git rev-parse HEAD && git worktree list && ls .git "$TMPDIR"
}

test_build_runs_first_and_its_failure_is_trouble() {
    project
    commit first 1000000
    expect_status 0 proftest -f sub/proftest.yaml --bless
    commit second broken
    expect_status 0 proftest -f sub/proftest.yaml --list
    expect_status 2 proftest -f sub/proftest.yaml
    expect_in stderr 'the build failed: sh failed with exit status 1'
    expect_in stderr 'count: broken'
}

test_against_needs_no_baseline_and_leaves_the_repository_alone() {
    project
    commit unbuilt broken
    commit first 1000000
    sed -i s/1000000/1500000/ sub/source
    before=$(state)
    expect_status 1 proftest -f "$PWD/sub/proftest.yaml" --against HEAD --github --markdown ../summary.md
    expect_in stdout 'FAIL  t (against HEAD)'
    expect_in stdout '::error title=regression%3A more work%2C +50.0%25::'
    expect_not_in stdout bless
    expect_in ../summary.md '### regression: more work'
    GIT_INDEX_FILE=$PWD/.git/index expect_status 2 proftest -f sub/proftest.yaml --against HEAD^
    expect_in stderr 'the build of HEAD^ failed'
    expect_status 2 proftest -f sub/proftest.yaml --against=--help
    expect_in stderr 'names no commit'
    expect_equal "$(state)" "$before"

    git checkout -q sub/source
    cp sub/source sub/new.prof
    sed -i 's/}]$/}, {name: new, profile: [new.prof]}]/' sub/proftest.yaml
    sed -i 's/profile: \[new.prof\]/run: [cat, new.prof]/' sub/proftest.yaml
    (cd sub && expect_status 0 proftest --against HEAD && expect_in stdout 'SKIP  new')
    git commit -qam 'A test without its file'
    (cd sub && expect_status 2 proftest --against HEAD && expect_in stderr "the test 'new' does not run at HEAD")
}

test_bisect_names_the_first_commit_and_skips_what_does_not_build() {
    project
    commit start 1000000
    git tag start
    for step in a:1001000 b:broken c:1002000 culprit:1500000 e:broken f:1500000 g:1510000; do commit "${step%:*}" "${step#*:}"; done
    before=$(state)
    expect_status 0 proftest -f sub/proftest.yaml --bisect start..HEAD~6
    [ ! -e sub/out ] || fail 'it built in the work tree'
    expect_status 1 proftest -f sub/proftest.yaml --bisect start..HEAD
    expect_in stdout "The first commit that fails against start is $(git rev-parse --short HEAD~3) culprit"
    expect_in stdout 'more work, +50.0%'
    expect_not_in stdout 'may also'
    expect_status 0 proftest -f sub/proftest.yaml --bisect start..HEAD~4
    expect_status 2 proftest -f sub/proftest.yaml --bisect HEAD..start
    expect_status 2 proftest -f sub/proftest.yaml --bisect start..HEAD~5
    expect_status 2 proftest -f sub/proftest.yaml --bisect start
    expect_equal "$(state)" "$before"
    expect_same sub/out/run.prof sub/source # nobody knows what the failed builds wrote
    sed 's/prof\]}/prof], expect: [{method: missing, allocations: 0}]}/' sub/proftest.yaml >sub/strict.yaml
    expect_status 2 proftest -f sub/strict.yaml --bisect start..HEAD
    expect_in stderr 'fails at start too'
    commit h broken
    commit i 2000000
    expect_status 1 proftest -f sub/proftest.yaml --bisect HEAD~2..
    expect_in stdout "may also be this one, which was skipped: $(git rev-parse --short HEAD^) h"
}

test_bisect_holds_a_side_branch_to_its_own_start() {
    project
    commit start 2000000
    git branch harmless && git branch harmful
    commit faster 1000000
    git tag good && git branch trunk
    git checkout -q harmless && for subject in a b c; do commit $subject 2000000; done
    git checkout -q harmful && commit slower 3000000
    git checkout -q trunk && git merge -q --no-edit harmless && commit culprit 1500000
    expect_status 1 proftest -f sub/proftest.yaml --bisect good..trunk
    expect_in stdout "fails against good is $(git rev-parse --short trunk) culprit"
    expect_status 0 proftest -f sub/proftest.yaml --bisect good..harmless
    expect_in stdout 'The merge base fails against good'
    expect_status 1 proftest -f sub/proftest.yaml --bisect good..harmful
    expect_in stdout "fails against $(git rev-parse --short=7 good^) is $(git rev-parse --short harmful) slower"
    expect_in stdout '+50.0%'
}

test_install_runs_before_the_build_and_only_in_a_checkout() {
    project
    echo 'test -e installed' >sub/hook
    echo "install: [sh, -c, 'echo fresh >installed']" >>sub/proftest.yaml
    commit first 1000000
    echo own >sub/installed
    expect_status 0 proftest -f sub/proftest.yaml --against HEAD
    expect_equal "$(cat sub/installed)" own
    sed -i 's/echo fresh/echo no network; false/' sub/proftest.yaml
    expect_status 2 proftest -f sub/proftest.yaml --against HEAD
    expect_in stderr 'no network'
}

test_ctrl_c_leaves_no_work_tree_or_process_behind_and_the_users_build_in_place() {
    project
    echo "echo old >'$PWD/../shared'; echo \$\$ >'$PWD/../building'; exec sleep 100" >sub/hook
    commit slow 1000000
    echo "echo new >'$PWD/../shared'" >sub/hook
    commit later 1000000
    before=$(state)
    for mode in --bisect=HEAD^..HEAD --against=HEAD^; do
        rm -f ../building
        proftest -f sub/proftest.yaml "$mode" 2>/dev/null &
        wait_until test -s ../building
        kill -INT $!
        status=0
        wait $! || status=$?
        expect_equal "$status $(cat ../shared) $(state)" "130 new $before"
        [ ! -e "/proc/$(cat ../building)" ] || fail 'the build still runs'
    done
}

# node_project BUILD COMMAND [KEYS]: a repository whose main.js calls the module `work`, which is
# lib/work.js, and three times as slow in the work tree as at HEAD. Both are lines for the shell.
# $OUT is a folder outside it, and ../builds gets a line for each build.
node_project() {
    mkdir -p 'my repo/lib' tmp out
    export TMPDIR=$PWD/tmp OUT=$PWD/out BUILDS=$PWD/builds
    cd 'my repo' || exit
    git init -q
    printf 'dist\nnode_modules\nstdout\nstderr\n' >.gitignore
    echo 'const work = require("work"); for (let i = 0; i < 5000; i++) work(i);' >main.js
    printf '%s\n' 'function step(x) { return (x * 31 + 7) % 1000003; }' \
        'module.exports = function work(s) { for (let i = 0; i < 100; i++) s = step(s); return s; };' >lib/work.js
    node_suite "$@"
    git add -A
    git commit -qm old
    sed -i 's/< 100;/< 300;/' lib/work.js
}

node_suite() {
    cat >proftest.yaml <<YAML
budget: 2%
time: 0
build: [sh, -c, 'echo >>"\$BUILDS"; $1']
tests: [{name: t, record: [sh, -c, '$2'], ${3:-}}]
YAML
}

# shellcheck disable=SC2016 # the suite's shell expands these
test_a_build_that_writes_outside_the_tree_gets_a_true_verdict_and_is_run_again() {
    node_project 'cp -p main.js lib/work.js "$OUT"' 'NODE_PATH=$OUT node "$OUT/main.js"' 'include: ["*"]'
    expect_status 1 proftest --against HEAD
    expect_in stdout 'FAIL  t (against HEAD)'
    expect_same "$OUT/work.js" lib/work.js
    git commit -qam slow
    echo '// Not committed.' >>lib/work.js
    expect_status 1 proftest --bisect HEAD^..HEAD
    expect_in stdout "fails against HEAD^ is $(git rev-parse --short HEAD) slow"
    expect_same "$OUT/work.js" lib/work.js
}

# shellcheck disable=SC2016
test_an_incremental_build_that_keeps_the_other_commits_output_is_not_judged() {
    node_project 'cp -u lib/work.js "$OUT"' 'NODE_PATH=$OUT node main.js'
    touch -d yesterday lib/work.js
    expect_status 2 proftest --against HEAD
    expect_in stdout "the run of the work tree loaded $(realpath "$OUT")/work.js, which the build of HEAD wrote"
}

test_paths_into_the_work_tree_move_into_the_checkout() {
    node_project : 'node main.js'
    ln -s "$PWD" ../link
    NODE_PATH=/nowhere:${PWD%/*}/link/lib expect_status 1 proftest --against HEAD
    expect_equal "$(wc -l <"$BUILDS")" 2
    node_suite "cp -r lib \"$PWD/dist\"" "node \"$PWD/main.js\"" "cwd: '$PWD/lib', env: {NODE_PATH: '$PWD/dist'}"
    expect_status 1 proftest --against HEAD
    expect_in stdout 'FAIL  t (against HEAD)'
    expect_equal "$(ls dist)" work.js
}

# shellcheck disable=SC2016
test_a_commit_that_ran_other_code_than_its_own_is_not_judged() {
    node_project : 'sh "$OUT/run"'
    echo "NODE_PATH='$PWD/lib' node main.js" >"$OUT/run"
    expect_status 2 proftest --against HEAD
    expect_in stdout "the run of HEAD loaded $(pwd -P)/lib/work.js, which belongs to the work tree"
    git commit -qam slow
    expect_status 2 proftest --bisect HEAD^..HEAD
    expect_in stderr 'belongs to the work tree'
    cp main.js lib/work.js "$OUT"
    node_suite : 'cd "$OUT" && NODE_PATH=. node main.js'
    expect_status 2 proftest --against HEAD^
    expect_in stdout 'the run of HEAD^ loaded nothing from its checkout or its build'
}

# shellcheck disable=SC2016
test_dependencies_in_a_cache_or_in_the_work_tree_raise_no_alarm() {
    node_project 'test -e "$OUT/fetched.js" || echo "exports.a = 1" >"$OUT/fetched.js"' \
        'NODE_PATH=$NODE_PATH:lib node -r "$OUT/fetched.js" -r installed main.js'
    mkdir node_modules
    echo 'exports.b = 2' >node_modules/installed.js
    export NODE_PATH=$PWD/node_modules
    expect_status 1 proftest --against HEAD
    expect_equal "$(wc -l <"$BUILDS")" 2

    # The commit has another release of the package, and a script leads past it.
    echo "NODE_PATH=lib node -r '$PWD/node_modules/installed.js' main.js" >"$OUT/run"
    node_suite 'test -e node_modules || { mkdir node_modules; echo "exports.b = 1" >node_modules/installed.js; }' 'sh "$OUT/run"'
    expect_status 2 proftest --against HEAD
    expect_in stdout 'installed.js, which belongs to the work tree'
}

# workload_project: a repository whose test costs the number in `code` for each file in test/.
# The build fails if such a file has a word that `api` lacks, and adds a line to ../builds.
workload_project() {
    mkdir -p repo/test tmp
    export TMPDIR=$PWD/tmp BUILDS=$PWD/builds
    cd repo || exit
    git init -q
    printf 'out\nstdout\nstderr\n' >.gitignore
    cat >build.sh <<'SHELL'
echo >>"$BUILDS"
! cat test/* | grep -vxFf api || exit 1
printf 'profile: 2\nfamily: jvm\nproducer: {records: [cost]}\nmethods:\n' >out
echo "- {name: a.B.f()void, invocations: 9000, sections: [{tag: cost, key: bytecodes, count: $(($(cat code) * $(ls test | wc -l)))}]}" >>out
SHELL
    echo "{budget: 2%, build: [sh, build.sh], workload: [test], tests: [{name: t, $1}]}" >proftest.yaml
    echo 1000000 >code
    echo old | tee api test/a >test/b
    git add -A
    git commit -qm first
}

# expect_builds COUNT: since the last call.
expect_builds() {
    expect_equal "$(wc -l <"$BUILDS")" "$1"
    : >"$BUILDS"
}

test_both_sides_run_todays_workload_or_else_the_old_one() {
    workload_project 'profile: [out]'
    rm test/a
    echo old | tee test/c 'test/d é' >test/e
    expect_status 0 proftest --against HEAD
    echo 1500000 >code
    expect_status 1 proftest --against HEAD
    expect_in stdout '+50.0%'
    echo new | tee -a api >test/c
    before=$(state && cat test/*)
    expect_status 1 proftest --against HEAD
    expect_in stdout '+50.0%'
    expect_in stderr 'both sides get the workload of HEAD'
    expect_equal "$(state && cat test/*)" "$before"
    echo 1000000 >code
    git add -A && git commit -qm 'more tests'
    echo 1500000 >code && git commit -qam culprit
    expect_status 1 proftest --bisect HEAD~2..
    expect_in stdout "is $(git rev-parse --short HEAD) culprit"
    sed -i 's/\[test\]/[.]/' proftest.yaml
    expect_status 2 proftest --against HEAD
    expect_in stderr 'takes only parts of the repository'
}

test_a_glob_in_the_workload_takes_in_new_files_and_no_others() {
    workload_project 'run: [cat, out]'
    sed -i 's|\[test\]|["**/*.test.*"]|' proftest.yaml
    expect_status 0 proftest --bless
    git add -A && git commit -qm blessed
    echo old >test/c.test.js
    expect_status 0 proftest
    echo 1500000 >code
    expect_status 1 proftest --against HEAD
    expect_in stdout '+50.0%'
    sed -i 's/\*\.test\.//' proftest.yaml
    expect_status 2 proftest --against HEAD
    expect_in stderr 'takes only parts of the repository'
}

test_a_baseline_of_another_workload_gives_way_to_its_commit() {
    workload_project 'run: [cat, out]'
    expect_status 0 proftest --bless
    git add -A && git commit -qm blessed
    echo old >test/c
    expect_status 0 proftest
    echo 1500000 >code
    echo new | tee -a api >test/c
    expect_status 1 proftest
    expect_in stdout '+50.0%'
    expect_in stdout 'both sides ran the workload of'
    git add -A && git commit -qm slower
    git clone -q --depth 1 "file://$PWD" ../shallow
    cd ../shallow || exit
    expect_status 2 proftest
    expect_in stdout 'the workload has changed since'
    expect_status 0 proftest --bless
    expect_status 0 proftest
}

test_a_built_commit_is_kept_until_it_is_stale_or_crowded_out() {
    workload_project 'profile: [out]'
    expect_status 0 proftest --against HEAD
    expect_builds 2
    echo 1500000 >code
    expect_status 1 proftest --against HEAD
    expect_builds 1
    kept=$(echo "$XDG_CACHE_HOME"/proftools/checkout-*)
    expect_status 1 flock "$kept" proftest --against HEAD
    expect_builds 2
    find "$XDG_CACHE_HOME" -name out -delete
    expect_status 1 proftest --against HEAD
    expect_builds 2
    rm "$XDG_CACHE_HOME"/proftools/*/kept # as a killed run leaves them
    expect_status 1 proftest --against HEAD
    expect_builds 2
    git commit -qam slower
    PROFTOOLS_CHECKOUTS=1 expect_status 0 proftest --against HEAD
    expect_equal "$(find "$XDG_CACHE_HOME" -name code -exec cat {} +)" 1500000
}

test_a_checkout_has_its_submodules_and_clears_what_was_left_registered() {
    workload_project 'profile: [out]'
    git init -q ../library
    mv code ../library
    git -C ../library add -A && git -C ../library commit -qm first
    git -c protocol.file.allow=always submodule -q add ../library 'the library'
    ln -s 'the library/code' code
    echo 'git describe --tags' >>build.sh
    git add -A && git commit -qm library && git tag v1
    rm -rf ../library
    echo 1500000 >'the library/code'
    git -C 'the library' commit -qam slower
    git worktree add -q --detach "$TMPDIR/proftools-a1b2c3/tree$PWD"
    git worktree add -q --detach ../mine
    expect_status 1 proftest --against HEAD
    expect_in stdout '+50.0%'
    expect_equal "$(ls .git/worktrees) $(git -C 'the library' status --porcelain)" 'mine '
}

test_npm_ci_in_a_build_installs_without_wiping_the_users_packages() {
    workload_project 'profile: [out]'
    mkdir ../bin
    printf '#!/bin/sh\necho "$*" >>"%s"\n' "$PWD/../calls" >../bin/npm
    chmod +x ../bin/npm
    echo 'npm --prefix . ci --silent; npm -s run ci' >>build.sh
    git commit -qam npm
    PATH=$PWD/../bin:$PATH expect_status 0 proftest --against HEAD
    expect_equal "$(paste -sd, ../calls)" '--prefix . --no-save install --silent,-s run ci,--prefix . ci --silent,-s run ci'
    rm ../calls
    mkdir node_modules && touch node_modules/.package-lock.json
    PATH=$PWD/../bin:$PATH expect_status 1 proftest
    expect_equal "$(cat ../calls)" '-s run ci'
}
