# shellcheck shell=bash

test_the_format_follows_the_extension_and_the_content() {
    profdump "$ROOT/tests/fixtures/tokens-17.txt" >expected
    for name in a.prof a.json a.profb a.baseline a.prof.gz a.profb.gz; do
        profdump -o "$name" - <"$ROOT/tests/fixtures/tokens-17.txt"
        profdump - <"$name" >actual
        expect_same actual expected
    done
    gzip -t a.prof.gz
    expect_equal "$(jq -r .family a.json)" jvm
    profdump --format json -o b.prof a.prof
    expect_same b.prof a.json
    expect_status 2 profdump --format xml a.prof
}

test_include_and_exclude_go_by_full_names() {
    expect_status 0 profdump --include 'Tokens.*' --exclude '*(int)*' --exclude '*(char)*' "$ROOT/baselines/tokens.baseline"
    expect_equal "$(grep '^Profile' stdout)" 'Profile data for Tokens.score(char,int)int'
    expect_status 0 profdump --include 'Tolls.bill(Tolls?Trip[])long' "$ROOT/baselines/tolls.baseline"
    expect_status 2 profdump --include Tokens "$ROOT/baselines/tokens.baseline"
    expect_in stderr 'no method matches'
}

test_top_ranks_what_matters() {
    expect_status 0 profdump --top 1 "$ROOT/baselines/tokens.baseline"
    expect_in stdout 'Tokens.score(char,int)int #16  Megamorphic: '
    expect_in stdout 'Least predictable branches'
    expect_in stdout 'Tokens.bonus(int)int #4  range_check'
    expect_equal "$(grep -c '^  ' stdout)" 4
    expect_status 0 profdump --top 9 "$ROOT/tests/frozen/jvm-1.prof"
    expect_in stdout 'cannot be trusted'
    expect_status 0 profdump --top 9 "$ROOT/tests/fixtures/two-scripts.dpl"
    expect_in stdout 'target many'
    expect_status 2 profdump --top 0 "$ROOT/baselines/tokens.baseline"
}

test_check_names_every_bad_file() {
    branch_profile 1 >good
    head -n -1 "$ROOT/tests/fixtures/tokens-17.txt" >short
    echo '{"version":"1.0.0","types":[],"methods":[]}' >countless
    expect_status 0 profdump --check good
    expect_equal "$(cat stdout stderr)" ''
    expect_status 2 profdump --check short good countless missing
    expect_in stderr 'profdump: short:'
    expect_in stderr 'countless: the profile has no counts'
    expect_in stderr 'missing: No such file'
}

test_bad_input_leaves_the_output_as_it_was() {
    echo old >out.prof
    : >empty
    expect_status 2 profdump -o out.prof empty
    expect_status 2 profdump -o out.prof "$ROOT"/baselines/{engine,tolls}.baseline
    expect_in stderr family
    expect_equal "$(cat out.prof)" old
}

test_a_live_jvms_jvmci_text_prints_back() {
    tolls classes "$MORE_TARIFFS"
    "$ROOT/examples/jvmci/run" live.jvmci classes Tolls >/dev/null
    profdump -o live.prof live.jvmci
    profdump --format jvmci live.prof >printed
    expect_same printed live.jvmci
    expect_status 0 profdump --include 'Tolls.toll*' live.prof
    expect_in stdout Megamorphic
}

test_git_diff_through_textconv() {
    git init -q . 2>/dev/null
    echo '*.profb diff=profile' >.gitattributes
    git config diff.profile.textconv profdump
    branch_profile 1000 | profdump -o run.profb -
    git add run.profb
    branch_profile 9000 | profdump -o run.profb -
    git diff >changes
    expect_in changes '+    #7: 0.900 (taken 9000 of 10000) ifeq'
}

test_a_pasted_block_needs_partial() {
    sed -n '/Tokens::score/,/^---/p' "$ROOT/tests/fixtures/tokens-17.txt" | sed '$d; s/^/> /' >paste.txt
    expect_status 2 profdump paste.txt
    expect_in stderr 'use profdump --partial'
    expect_status 0 profdump --partial -o paste.prof paste.txt
    expect_in paste.prof '"partial"'
    expect_status 0 profdiff "$ROOT/tests/fixtures/tokens-17.txt" paste.prof
    expect_in stdout 'in 1 method compared'
}
