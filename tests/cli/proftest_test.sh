# shellcheck shell=bash

simple_suite() {
    branch_profile 1000 >run.prof
    echo 'tests: [{name: t, run: [cat, run.prof]}]' >proftest.yaml
    mkdir tmp
    export TMPDIR=$PWD/tmp
}

test_a_new_project_from_nothing_to_a_second_bless() {
    tolls classes
    printf 'architectures: [here]\ntests:\n- {name: tolls, record: [java, -cp, classes, Tolls], include: ["Tolls*"], source_path: classes}\n' >proftest.yaml
    expect_status 1 proftest --arch here
    expect_in stdout 'no baseline'
    expect_status 0 proftest --arch here --bless
    expect_status 0 proftest --arch here
    cp baselines/tolls.baseline before
    tolls classes "$MORE_TARIFFS"
    expect_status 1 proftest --arch here
    expect_in stdout 'classes/Tolls.java:27: regression: call went megamorphic'
    expect_in stdout 'against baselines/tolls.baseline'
    eval "$(sed -n 's/.*to accept this run: //p' stdout)" >/dev/null
    expect_status 0 proftest --arch here
    expect_equal "$(ls baselines)" tolls.baseline
    diff before baselines/tolls.baseline >review || true
    expect_in review Megamorphic
    expect_not_in review 'Tolls.bill'
}

test_bless_never_changes_what_another_architecture_reads() {
    simple_suite
    proftest --arch amd64 --bless >/dev/null
    cp baselines/t.baseline shared
    before=$(stat -c %i baselines/t.baseline)
    branch_profile 1100 >run.prof
    expect_status 0 proftest --arch arm --bless
    expect_equal "$(ls baselines) $(stat -c %i baselines/t.baseline)" "t.baseline $before"
    for taken in 9000 5000; do
        branch_profile "$taken" >run.prof
        expect_status 0 proftest --arch armhf --bless
        expect_in baselines/t.arm.baseline "taken $taken"
    done
    expect_same baselines/t.baseline shared
    expect_status 1 proftest --arch arm64
    branch_profile 1000 >run.prof
    expect_status 0 proftest --arch arm --bless
    expect_equal "$(ls baselines)" t.baseline
}

test_bless_refuses_an_empty_or_failed_run_and_a_damaged_baseline() {
    simple_suite
    cat >proftest.yaml <<'YAML'
tests:
- {name: fails, run: [sh, -c, 'cat run.prof; echo broken >&2; exit 3']}
- {name: silent, run: ['true']}
- {name: unselected, run: [cat, run.prof], include: [nothing]}
YAML
    expect_status 1 proftest --bless
    expect_in stdout 'exit status 3'
    expect_in stdout '| broken'
    expect_in stdout '0 passed, 3 failed'
    [ ! -e baselines ] || fail 'a baseline was written'
    echo 'tests: [{name: t, profile: [run.prof]}, {name: u, profile: [missing]}]' >proftest.yaml
    mkdir baselines
    printf 'Profile data for x\n<<<<<<< ours\n' | tee conflicted >baselines/t.baseline
    expect_status 2 proftest --bless
    expect_in stdout 't.baseline:2:1: an unresolved merge conflict'
    expect_in stdout 'missing: No such file'
    expect_same baselines/t.baseline conflicted
    expect_status 2 proftest --bless --include 'a*'
}

test_blesses_at_once_leave_a_whole_baseline() {
    simple_suite
    for taken in 1000 3000 5000 7000 9000; do
        branch_profile "$taken" >"$taken.prof"
        echo "tests: [{name: t, profile: [$taken.prof]}]" >"$taken.yaml"
    done
    for _ in 1 2 3; do
        printf '%s\n' ?000.yaml | xargs -P 5 -I{} proftest --arch arm -f {} --bless >/dev/null
        profdump --check baselines/*
    done
    expect_equal "$(find baselines -name '.*' | wc -l)" 0
}

test_paths_environment_variants_and_skips() {
    mkdir -p project/work
    branch_profile 1000 >project/work/low
    branch_profile 9000 >project/work/high
    cat >project/s.yaml <<'YAML'
baselines: expected
tests:
- name: t
  run: [sh, -c, 'cat "${1:-$FILE}"', sh]
  runs: 2
  cwd: work
  env: {FILE: low}
  variants: [{name: env, env: {FILE: high}}, {name: args, args: [high], skip: [aarch64]}]
YAML
    expect_status 0 proftest -f project/s.yaml --list
    expect_equal "$(xargs <stdout)" 't t.env t.args'
    expect_status 0 proftest -f project/s.yaml --arch arm64 --bless
    expect_in stdout 'SKIP  t.args'
    expect_in project/expected/t.baseline 'taken 2000 of 20000'
    expect_in project/expected/t.env.baseline 'taken 18000 of 20000'
    expect_status 1 proftest -f project/s.yaml --arch amd64 't.a*'
    expect_in stdout 'proftest -f project/s.yaml --arch amd64 --bless t.args'
    expect_status 2 proftest -f project/s.yaml t.evn
    expect_in stderr "did you mean 't.env'?"
    expect_status 2 proftest -f project/s.yaml 'z*'
}

test_tests_run_in_parallel_and_report_in_order() {
    simple_suite
    cat >proftest.yaml <<'YAML'
tests:
- {name: waits, run: [sh, -c, 'until grep -qsF "[1/2]" terminal; do sleep 0.1; done; cat run.prof']}
- {name: quick, run: [cat, run.prof]}
YAML
    on_terminal 'proftest -j 2 --timeout 60 --bless --color=never'
    expect_in terminal '[1/2] waits'
    expect_equal "$(grep -ao '[a-z]* (wrote' terminal | xargs)" 'waits (wrote quick (wrote'
}

stubborn_suite() {
    simple_suite
    cat >proftest.yaml <<'YAML'
tests:
- {name: stuck, run: [sh, -c, 'mktemp; trap "" TERM; sleep 300 & echo $! >child; wait']}
YAML
}

expect_all_gone() {
    [ -s child ] || fail 'the test never started its child'
    [ ! -e "/proc/$(cat child)" ] || fail 'a process of the test is left'
    expect_equal "$(ls -A tmp)" ''
}

test_a_time_out_ends_the_whole_group() {
    stubborn_suite
    # On a slow machine the time may run out before there is a child to end.
    for seconds in 1 8 64; do
        expect_status 1 proftest --timeout "$seconds"
        expect_in stdout 'timed out'
        [ ! -s child ] || break
    done
    expect_all_gone
}

test_an_interrupt_ends_the_whole_group() {
    stubborn_suite
    proftest &
    wait_until test -s child
    kill -INT $!
    status=0
    wait $! || status=$?
    expect_equal "$status" 130
    expect_all_gone
}

test_check_baselines() {
    simple_suite
    proftest --bless >/dev/null
    branch_profile 9000 | profdump -o baselines/t.arm.baseline -
    expect_status 0 proftest --check-baselines
    for name in gone t.oldvariant t.arm64; do cp baselines/t.baseline "baselines/$name.baseline"; done
    head -3 baselines/t.baseline >baselines/t.x86.baseline
    expect_status 1 proftest --check-baselines
    expect_in stdout 'gone.baseline: unused'
    expect_in stdout 't.oldvariant.baseline: unused'
    expect_in stdout 't.arm64.baseline: redundant'
    expect_in stdout 't.x86.baseline:4:1: the baseline is cut off'
    expect_in stdout 'with problems: 4'
}

test_junit_tap_and_html_keep_names_as_text() {
    simple_suite
    cat >proftest.yaml <<'YAML'
tests:
- {name: good, profile: [run.prof]}
- {name: "<b>&\"\e # TODO\nok 9", profile: [other.prof]}
- {name: elsewhere, profile: [run.prof], skip: [x86]}
YAML
    cp run.prof other.prof
    proftest --bless >/dev/null
    branch_profile 9000 >other.prof
    expect_status 1 proftest --arch x86 --tap --junit out.xml --html out.html
    expect_equal "$(grep -v '^#' stdout)" 'TAP version 13
1..3
ok 1 - good
not ok 2 - <b>&"\u001b \u0023 TODO\u000aok 9
ok 3 - elsewhere # SKIP not for x86'
    expect_equal "$(xmllint --xpath 'concat(count(//testcase), count(//failure), count(//skipped))' out.xml)" 311
    expect_in out.xml 'branch probability shifted'
    expect_in out.html '&lt;b&gt;&amp;'
}

test_a_suites_policy_entry_is_stale_only_if_no_test_matches_it() {
    simple_suite
    cp run.prof other.prof
    printf 'tests: [{name: t, profile: [run.prof]}, {name: u, profile: [other.prof]}]\npolicy: policy.yaml\n' >proftest.yaml
    echo 'accept: [{method: "a.B.*", reason: tuning}]' >policy.yaml
    expect_status 0 proftest --bless
    expect_in stdout 'no longer matches'
    branch_profile 9000 >run.prof
    expect_status 0 proftest -o log
    expect_not_in log 'no longer matches'
    expect_in log '2 passed'
}

# costly_profile BYTECODES [CALLS]: a profile of one method, with cost data.
costly_profile() {
    printf 'profile: 2\nfamily: jvm\nproducer: {records: [counts, cost]}\nmethods:\n'
    printf -- '- {name: "a.B.f()void", invocations: %s, sections: [{tag: cost, key: bytecodes, count: %s}],\n' "${2:-10000}" "$1"
    printf '   sites: [{kind: branch, index: 7, op: ifeq, count: 10000, taken: 1000}]}\n'
}

budget_suite() {
    costly_profile 1000000 >run.prof
    printf 'budget: 2%%\narchitectures: [amd64]\ntests: [{name: t, profile: [run.prof]}]\n' >proftest.yaml
    expect_status 0 proftest --arch amd64 --bless
}

test_a_budget_needs_cost_data_and_a_bless_replaces_a_baseline_without_it() {
    simple_suite
    proftest --bless >/dev/null
    echo 'budget: 2%' >>proftest.yaml
    cp baselines/t.baseline before
    expect_status 2 proftest --bless
    expect_in stdout 'the run has no cost data'
    expect_same baselines/t.baseline before
    costly_profile 1000000 >run.prof
    expect_status 2 proftest
    expect_in stdout 'baselines/t.baseline: no cost data'
    expect_in stdout 'proftest --bless t'
    expect_status 1 proftest --check-baselines
    expect_in stdout 'no cost data'
    expect_status 0 proftest --bless
    expect_equal "$(ls baselines)" t.baseline
    expect_status 0 proftest
}

test_a_budget_decides_the_verdict() {
    budget_suite
    cp baselines/t.baseline before
    costly_profile 1010000 | sed 's/taken: 1000/taken: 9000/' >run.prof
    expect_status 0 proftest --arch amd64
    expect_status 0 proftest --arch amd64 --bless
    expect_same baselines/t.baseline before
    costly_profile 1030000 >run.prof
    expect_status 1 proftest --arch amd64
    expect_status 0 proftest --arch amd64 --bless
    expect_status 0 proftest --arch amd64
}

test_a_gain_passes_and_a_bless_locks_it_in() {
    budget_suite
    costly_profile 950000 >run.prof
    expect_status 0 proftest --arch amd64
    expect_in stdout 'proftest --arch amd64 --bless t'
    expect_status 0 proftest --arch amd64 --bless
    expect_status 0 proftest --arch amd64
    expect_not_in stdout bless
    costly_profile 1000000 >run.prof
    expect_status 1 proftest --arch amd64
}

test_an_architectures_gain_is_not_redundant() {
    budget_suite
    sed -i 's/\[amd64\]/[amd64, arm]/' proftest.yaml
    costly_profile 950000 >run.prof
    proftest --arch arm --bless >/dev/null
    expect_status 0 proftest --check-baselines
    costly_profile 900000 >run.prof
    proftest --arch arm --bless >/dev/null
    expect_in baselines/t.arm.baseline 900000
    sed -i 's/2%/20%/' proftest.yaml
    expect_status 1 proftest --check-baselines
    expect_in stdout redundant
}

test_per_divides_the_cost_by_calls() {
    budget_suite
    costly_profile 2000000 20000 >run.prof
    expect_status 1 proftest --arch amd64
    echo 'per: "a.B.f(*"' >>proftest.yaml
    expect_status 0 proftest --arch amd64
}

test_compiler_reaches_the_recorder() {
    tolls classes
    printf 'compiler: true\ntests: [{name: t, record: [java, -cp, classes, Tolls], include: ["Tolls*"]}]\n' >proftest.yaml
    expect_status 0 proftest --bless
    expect_equal "$(profdump --format json baselines/t.baseline | jq '.producer.records | any(. == "decisions")')" true
}

# crowded_profile BYTECODES OTHERS: costly_profile with twenty more methods of OTHERS bytecodes each.
crowded_profile() {
    costly_profile "$1"
    for i in {1..20}; do costly_profile "$2" | sed "1,4d; s/a.B.f/a.B.g$i/"; done
}

# varied_profile BYTECODES OTHERS STEADY: crowded_profile with a.B.steady, and a method too small to matter.
varied_profile() {
    crowded_profile "$1" "$2"
    costly_profile "$3" | sed '1,4d; s/a.B.f/a.B.steady/'
    costly_profile 10 | sed '1,4d; s/a.B.f/a.B.tiny/'
}

test_a_bless_under_a_budget_is_small_and_leaves_no_cost_behind() {
    budget_suite
    varied_profile 1000000 50000 70000 >run.prof
    rm baselines/t.baseline
    expect_status 0 proftest --arch amd64 --bless
    expect_not_in baselines/t.baseline a.B.tiny
    cp baselines/t.baseline before

    # The others have hardly drifted, so their blocks stay, and the rest takes the difference.
    varied_profile 2000000 51000 70001 >run.prof
    expect_status 0 proftest --arch amd64 --bless
    sed 's/1000000/2000000/; s/: 10 bytecodes/: 20011 bytecodes/' before >expected
    expect_same baselines/t.baseline expected
    expect_status 0 proftest --arch amd64

    varied_profile 3000000 55000 70002 >run.prof
    expect_status 0 proftest --arch amd64 --bless
    expect_equal "$(grep -c 55000 baselines/t.baseline)" 20
    expect_in baselines/t.baseline 70000
    expect_not_in baselines/t.baseline a.B.tiny
    expect_status 0 proftest --arch amd64
}

# A recorded test whose recordings take their arguments from the lines of ./plan, one each.
# Bit 0 and bit 1 of the argument each turn a branch of their own, and bit 2 doubles the work.
salted_suite() {
    cat >Salt.java <<'JAVA'
public class Salt {
    static int a(int i, int limit) { return i % 10 < limit ? 1 : 2; }
    static int b(int i, int limit) { return i % 10 < limit ? 3 : 4; }
    public static void main(String[] args) {
        int salt = Integer.parseInt(args[0]), sum = 0;
        for (int i = 0; i < 100000 << salt / 4; i++)
            sum += a(i, 1 + 8 * (salt & 1)) + b(i, 1 + 4 * (salt & 2));
    }
}
JAVA
    javac Salt.java
    cat >proftest.yaml <<'YAML'
tests:
- name: t
  record: [sh, -c, 'salt=$(head -1 plan); sed -i 1d plan; [ $salt != hang ] || sleep 300; java Salt $salt']
  include: ["Salt*"]
  fail_on: [regression, change, improvement]
YAML
}

# planned 'SALT...' STATUS [OPTION]...: proftest records exactly once for each salt.
planned() {
    { tr ' ' '\n' <<<"$1" && echo unused; } >plan
    expect_status "$2" proftest --arch here "${@:3}"
    expect_equal "$(cat plan)" unused
}

test_only_what_a_second_recording_repeats_counts() {
    salted_suite
    echo 'architectures: [here]' >>proftest.yaml
    planned 0 0 --bless
    planned 0 0
    planned '1 2' 0 --bless
    expect_in stdout 'PASS'
    expect_in stdout 'failure did not repeat'
    planned '1 3' 1
    expect_in stdout Salt.a
    expect_not_in stdout Salt.b
    planned '1 3' 0 --bless
    planned 1 0
    planned '0 broken' 1 --bless
    expect_in stdout 'no usable profile in recording 2'
}

test_under_a_budget_it_records_until_the_spread_is_known() {
    salted_suite
    sed -i '/fail_on/d' proftest.yaml
    planned '0 0' 0 --bless
    expect_in baselines/t.baseline '2 runs'
    planned 0 0
    # The same code sometimes does twice the work, as a program with a race may.
    planned '4 0' 0
    expect_in stdout 'recorded 2 times'
    planned '4 4 4 4 4 4 4 4' 2
    expect_in stdout 'UNJUDGED t'
    expect_in stdout 'no code that ran has changed'
    sed -i 's/sum = 0/sum = 1/' Salt.java
    javac Salt.java
    planned '4 4' 1
}

test_a_second_recording_goes_before_later_tests_and_can_time_out() {
    salted_suite
    planned 0 0 --bless
    branch_profile 1000 >run.prof
    echo "- {name: u, run: [sh, -c, 'cat plan >seen; cat run.prof']}" >>proftest.yaml
    # The limit holds for the other runs too. If a slow machine makes one of them miss it, allow more.
    for seconds in 2 10 60; do
        rm -f baselines/u.*
        printf '%s\n' 1 hang unused >plan
        expect_status 1 proftest --arch here -j 1 --timeout "$seconds" --bless
        grep -qP 'timed out(?! in recording 2)' stdout || break
    done
    expect_equal "$(cat plan)" unused
    expect_in stdout 'timed out in recording 2'
    expect_in stdout '1 failed, 1 blessed'
    expect_equal "$(cat seen)" unused
}

test_a_run_too_short_to_judge_neither_passes_nor_is_blessed() {
    simple_suite
    branch_profile 1 | sed s/10000/5/ >short.prof
    cp run.prof long.prof
    cp short.prof run.prof
    expect_status 2 proftest --bless
    expect_in stdout 'too short to judge'
    [ ! -e baselines ] || fail 'a baseline was written'
    expect_status 2 profdiff short.prof short.prof
    expect_in stderr 'record a longer run'
    mkdir baselines
    profdump -o baselines/t.baseline short.prof
    cp long.prof run.prof
    echo 'architectures: [here]' >>proftest.yaml
    expect_status 0 proftest --arch here --bless
    expect_status 0 proftest --arch here
}

test_a_run_that_ended_early_is_no_gain() {
    budget_suite
    crowded_profile 1000000 50000 >run.prof
    proftest --arch amd64 --bless >/dev/null
    cp baselines/t.baseline before
    costly_profile 1000000 >run.prof
    expect_status 2 proftest --arch amd64 --bless
    expect_in stdout 'ended early'
    expect_same baselines/t.baseline before
    expect_status 2 profdiff --budget 2% before run.prof
    expect_not_in stdout 'lock it in'
}

test_a_baseline_that_lost_most_blocks_is_noticed() {
    simple_suite
    echo 'architectures: [here]' >>proftest.yaml
    sed -i 's/name: t,/name: t, fail_on: change,/' proftest.yaml
    costly_profile 1000000 100000000 >run.prof
    for i in {1..8}; do costly_profile 10 | sed "1,4d; s/a.B.f/a.B.g$i/"; done >>run.prof
    proftest --arch here --bless >/dev/null
    sed -i '/^Profile data for a.B.g[2-8]/,/^$/d' baselines/t.baseline
    expect_status 2 proftest --arch here
    expect_in stdout 't.baseline: it lacks most of the methods'
    expect_status 0 proftest --arch here --bless
    expect_in baselines/t.baseline a.B.g8
    sed -i 's/ fail_on: change,//' proftest.yaml
    rm baselines/*
    proftest --arch here --bless >/dev/null
    expect_not_in baselines/t.baseline a.B.g8
    expect_status 0 proftest --arch here
    crowded_profile 1000000 5000 >run.prof
    rm baselines/*
    proftest --arch here --bless >/dev/null
    sed -i '/^Profile data for a.B.g/,/^$/d' baselines/t.baseline
    expect_status 1 proftest --arch here
}

test_a_suite_that_skips_everything_says_so() {
    echo 'tests: [{name: t, profile: [missing], skip: [arm]}]' >proftest.yaml
    expect_status 0 proftest --arch arm
    expect_in stdout '1 skipped; nothing ran'
}

test_a_command_that_signals_its_own_group_keeps_its_status() {
    simple_suite
    tolls classes
    echo "trap 'trap \"\" TERM; kill 0' EXIT; \"\$@\"" >tidy
    cat >proftest.yaml <<'YAML'
tests:
- {name: good, run: [sh, tidy, cat, run.prof]}
- {name: bad, record: [sh, -c, 'trap "kill 0" EXIT; java -cp classes Tolls; exit 3']}
YAML
    expect_status 1 proftest --bless
    expect_equal "$(ls baselines)" good.baseline
    expect_status 0 setsid -w profrecord -o good.prof --runs 2 -- sh tidy java -cp classes Tolls
    expect_in good.prof 'runs: 2'
    expect_status 2 setsid -w profrecord -o bad.prof -- \
        sh -c 'trap : TERM; java -cp classes Tolls; sh tidy true; exit 3'
    expect_in stderr 'exit status 3'
}
