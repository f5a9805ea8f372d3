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
- {name: waits, run: [sh, -c, 'until [ -e second ]; do sleep 0.1; done; sleep 1; cat run.prof']}
- {name: quick, run: [sh, -c, 'touch second; cat run.prof']}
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
    [ ! -e "/proc/$(cat child)" ] || fail 'a process of the test is left'
    expect_equal "$(ls -A tmp)" ''
}

test_a_time_out_ends_the_whole_group() {
    stubborn_suite
    expect_status 1 proftest --timeout 1
    expect_in stdout 'timed out'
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

test_a_bless_under_a_budget_is_small_unless_that_leaves_cost_behind() {
    budget_suite
    crowded_profile 1000000 50000 >run.prof
    rm baselines/t.baseline
    proftest --arch amd64 --bless >/dev/null
    crowded_profile 2000000 50001 >run.prof
    proftest --arch amd64 --bless >/dev/null
    expect_in baselines/t.baseline 2000000
    expect_not_in baselines/t.baseline 50001
    crowded_profile 3000000 52000 >run.prof
    proftest --arch amd64 --bless >/dev/null
    expect_equal "$(grep -c 52000 baselines/t.baseline)" 20
}
