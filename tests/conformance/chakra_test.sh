# shellcheck shell=bash
# ChakraCore's own baselines, .dpl files and tables, in $SAMPLES/chakra.

upstream=$SAMPLES/chakra/upstream/profiledataobject
dpl=$SAMPLES/chakra/dpl

test_upstream_baselines_print_back_through_prof() {
    for variant in '' .amd64 .arm .dynapogo .dynapogo.amd64 .dynapogo.arm; do
        tr -d '\r' <"$upstream$variant.baseline" | sed '/^[A-Za-z0-9_]*: [0-9]*$/,+1d' >expected
        expect_status 0 profdump -o stored.prof "$upstream$variant.baseline"
        expect_equal "$(cat stderr)" ''
        profdump stored.prof >actual
        expect_same actual expected
    done
    printf 'test/Lib/profiledataobject.arm.baseline\n\n%s' "$(tr -d '\r' <"$upstream.arm.baseline")" >pasted
    expect_same <(profdump pasted) <(tr -d '\r' <"$upstream.arm.baseline")
}

test_amd64_and_arm_differ_in_two_elements() {
    expect_status 1 profdiff --format json "$upstream".{amd64,arm}.baseline
    expect_equal "$(jq -c '[.changes[] | [.method, .site, .index, .kind]] | sort' stdout)" \
        '[["test2","elem",7,"value_type"],["test2 - second call","elem",7,"value_type"]]'
    expect_status 0 profdiff --arch x86 "$upstream" "$upstream.arm.baseline"
}

test_merges_give_the_dynapogo_blocks() {
    for arch in '' .amd64 .arm; do
        for title in test2 test3 test4; do
            final=$(profdump "$upstream$arch.baseline" | sed -n "s/^Profile data for \($title.*\)/\1/p" | tail -1)
            profdump --include "$title" "$upstream$arch.baseline" >first
            profdump --include "$final" "$upstream$arch.baseline" | sed "1s/.*/Profile data for $title/" >last
            profmerge -o merged.baseline first last
            profdump --include "$title" "$upstream.dynapogo$arch.baseline" >expected
            expect_same merged.baseline expected
        done
    done
}

test_the_oracle_tables_agree_in_every_row() {
    expect_status 0 check-oracle "$SAMPLES"/chakra/oracle/{legacy,current}_{names,merge}*
    expect_in stdout '242117 rows, 0 wrong'
}

test_every_dpl_has_the_totals_that_its_readme_gives() {
    for file in "$dpl"/*.dpl; do
        profdump -o stored.json "$file"
        actual=$(jq -r '[.methods[].sites[]] as $all | [("param", "elem", "store", "field", "call_site", "loop_implicit_calls")
            as $kind | $all | map(select(.kind == $kind)) | length] + [$all | map(select(.kind == "call_site" and .op == "many")) | length] | join(" ")' stored.json)
        expected=$(awk -F'|' -v name=" \`$(basename "$file" .dpl)\` " '$2 == name {print $5+0, $6+0, $7+0, $8+0, $9+0, $10+0, $11+$12}' "$SAMPLES/chakra/README.md")
        expect_equal "$actual" "$expected"
        profdump "$file" >stored.baseline
        expect_same <(profdump --format json stored.baseline) stored.json
    done
}

test_dpl_values() {
    sites() { profdump --format json --include "$1" "$dpl/${1%%[._]*}.dpl" | jq -c "[.methods[0].sites[] | select(.kind == \"$2\") | .$3]"; }
    expect_equal "$(sites 'tiny.js#1' param value)" '[41,297]'
    expect_equal "$(sites 'sites.js#1' elem array)" '[1081,3353,2057,9]'
    expect_equal "$(sites 'sites.js#9' divide value)" '[265,41,104,264]'
    expect_equal "$(sites 'sites.js#11' loop_implicit_calls flags)" '[1,1,1,0]'
    expect_equal "$(sites 'returns.js#2' return value)" '[2057,41,265,281]'
    expect_equal "$(sites 'multi_main.js#2' call_site op)" '["multi_lib.js#1","multi_main.js#1","multi_util.js#1"]'
    profdump --include '*#6' "$dpl/bailouts.dpl" >bailouts
    expect_in bailouts 'disableAggressiveIntTypeSpec 1 | disableAggressiveIntTypeSpec_jitLoopBody 1 | disableSwitchOpt 1'
}

test_a_merge_equals_the_engines_second_run() {
    profmerge -o merged.prof "$dpl"/ab_{A,B}.dpl
    expect_status 0 profdiff merged.prof "$dpl/ab_A_then_B.dpl"
    expect_status 1 profdiff "$dpl"/ab_{A,B}.dpl
}
