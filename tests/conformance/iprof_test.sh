# shellcheck shell=bash
# Real Native Image profiles, in $SAMPLES/iprof. The figures are those of its README.

iprof=$SAMPLES/iprof
tree=$iprof/binary-tree-0.2.0.iprof.gz
assorted=$iprof/assorted-benchmarks-0.4.0.iprof.gz

# Table lengths, then entries and counts for calls, conditionals, receivers, monitors and samples.
totals() {
    jq -r 'def counts($width): [.[].records | . as $r | range($width - 1; length; $width) | $r[.]] | add // 0;
        [(.types, .methods | length), (.callCountProfiles | length, counts(1)), (.conditionalProfiles | length, counts(3)),
         (.virtualInvokeProfiles | length, counts(2)), (.monitorProfiles | counts(2)), (.samplingProfiles | counts(1))] | join(" ")' "$1"
}

# Every entry with names for ids, so that files can be compared.
by_name() {
    jq -r '(.types | map({key: "\(.id)", value: .name}) | from_entries) as $types
        | (.methods | map({key: "\(.id)", value: "\(.name) \(.signature | map($types["\(.)"]))"}) | from_entries) as $methods
        | def context: .ctx | split("<") | map(split(":") | "\($methods[.[0]]):\(.[1])");
        $methods[], $types[], ((.callCountProfiles, .conditionalProfiles, .samplingProfiles)[] | "\(context) \(.records)"),
        (.virtualInvokeProfiles[] | .records as $r | "\(context) \([range(0; $r | length; 2) | [$types["\($r[.])"], $r[. + 1]]] | sort)")' | sort
}

# The rules of the 1.x schema and of its open-source reader.
expect_valid() {
    jq -e '(.types | map({key: "\(.id)", value: .name}) | from_entries) as $types | (.methods | length) as $methods
        | .version == "1.0.0" and ($types | length) == (.types | length) and all(.types[]; .name != "")
        and (.methods | map(.id)) == [range(1; $methods + 1)]
        and all(.methods[].signature; length >= 2 and all(.[]; $types["\(.)"] != null))
        and all((.callCountProfiles, .conditionalProfiles, .virtualInvokeProfiles, .samplingProfiles)[];
            (.records | length > 0) and (.ctx | test("^[0-9]+:-?[0-9]+(<[0-9]+:-?[0-9]+)*$")))
        and all(.callCountProfiles[]; (.records | length == 1) and (.ctx | test("^[0-9]+:0(<|$)")))
        and all(.conditionalProfiles[].records; . as $r | length % 3 == 0 and all(range(1; length; 3); $r[.] < ($r | length) / 3))
        and all(.virtualInvokeProfiles[].records; . as $r | length % 2 == 0 and all(range(0; length; 2); $types["\($r[.])"] != null))' "$1" >/dev/null ||
        fail "$1 breaks the schema's rules"
}

test_totals_hold_and_nothing_is_lost_through_prof() {
    profdump -o tree.prof "$tree"
    profmerge -o tree.iprof tree.prof
    expect_equal "$(totals tree.iprof)" '4420 20133 12228 6487510961 8812 4580948508 900 2801498 29987 0'
    profdump -o assorted.prof "$assorted"
    profmerge -o assorted.iprof assorted.prof
    expect_equal "$(totals assorted.iprof)" '5079 42557 9628 24075022720 6871 24077234574 590 9448247 6397 4910'
    expect_same <(by_name <assorted.iprof) <(zcat "$assorted" | by_name)
    expect_status 0 profdump --top 1 "$assorted"
    expect_in stdout 'AceRandom.nextLong()long  99.4% (23,929,230,826)'
}

test_the_merge_of_two_programs() {
    expect_status 0 profmerge -o merged.iprof "$tree" "$assorted"
    expect_in stderr 'code differs'
    expect_equal "$(totals merged.iprof)" '6230 48184 19922 30562533681 14091 28658183082 1342 12249745 36384 4910'
    expect_valid merged.iprof
    expect_status 1 profdiff "$tree" "$assorted"
    expect_in stdout "of the new run's work"
    expect_status 0 profdiff <(profdump "$tree") "$tree"
}

test_broken_files_that_people_commit() {
    expect_status 2 profdump --check "$iprof"/binary-tree-empty-*
    expect_in stderr 'no counts'
    expect_status 0 profdump --top 1 "$iprof"/elidemin-*
    expect_in stdout '#6099  9.4% (1,071,544)'
    expect_status 2 profmerge -o out.prof "$iprof"/elidemin-*
    expect_status 2 profdiff "$iprof"/elidemin-* "$tree"
    zcat "$assorted" >whole
    head -c 3900000 whole >short
    expect_status 2 profdump short
    expect_in stderr 'short: byte 3900000'
}
