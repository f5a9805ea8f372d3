# shellcheck shell=bash

test_exit_status_follows_fail_on() {
    branch_profile 4000 >old
    branch_profile 4200 >near
    branch_profile 9000 >far
    expect_status 0 profdiff old near
    expect_not_in stdout note
    expect_status 0 profdiff --all old near
    expect_in stdout 'note: branch probability shifted'
    expect_status 1 profdiff --fail-on note old near
    expect_status 1 profdiff old far
    expect_status 0 profdiff --fail-on regression,improvement old far
    expect_status 2 profdiff --fail-on bad old far
    expect_status 2 profdiff --format xml old far
    expect_status 2 profdiff --include nothing old far
}

test_json_has_the_contracts_keys() {
    branch_profile 0 >old
    branch_profile 500 >new
    expect_status 1 profdiff -o out.json old new
    expect_equal "$(jq -c '[.verdict, (.changes[] | .method, .index, .kind, .severity, .old, .new)]' out.json)" \
        '["fail","a.B.f()void",7,"branch","regression","taken 0% (10,000 times)","taken 5% (10,000 times)"]'
}

test_a_stem_is_looked_up_by_architecture() {
    stem=$ROOT/baselines/engine
    expect_status 0 profdiff --arch armv7l "$stem" "$stem.arm.baseline"
    expect_in stderr engine.arm.baseline
    expect_status 1 profdiff --arch aarch64 "$stem" "$stem.arm.baseline"
    expect_in stderr engine.baseline
    expect_status 2 profdiff nowhere "$stem.baseline"
    expect_in stderr 'no baseline'
}

test_unified_output_is_a_patch_to_the_baseline() {
    for pair in 'tokens tokens.digits' 'checksum checksum.arm64' 'engine engine.warm'; do
        cp "$ROOT/baselines/${pair% *}.baseline" old
        sed -i 's/^End of profile: jvm, 1 run/End of profile: jvm, 2 runs/' old
        sed 's/^End of profile: jvm, 1 run/End of profile: jvm, 2 runs/' "$ROOT/baselines/${pair#* }.baseline" >new
        expect_status 1 profdiff --fail-on regression,change,improvement --format unified old new
        patch -s old stdout
        expect_status 0 profdiff --fail-on regression,change,improvement --format unified old new
        expect_equal "$(cat stdout)" ''
    done
}

test_a_policy_accepts_what_profdiff_printed() {
    branch_profile 1000 >old
    branch_profile 9000 >new
    expect_status 1 profdiff --format policy -o policy.yaml old new
    expect_status 0 profdiff --policy policy.yaml old new
    expect_in stdout '1 accepted'
    for format in text json markdown github html; do
        expect_status 0 profdiff --format "$format" --all --policy policy.yaml old old
        expect_in stdout 'no longer matches'
    done
}

record_tolls() {
    tolls "$1" "s/^import/package toll.road; import/; ${2:-}"
    mkdir -p "$1/src/toll/road"
    mv "$1/Tolls.java" "$1/src/toll/road"
    profrecord -o "$1.prof" --include 'toll.*' -- java -cp "$1" toll.road.Tolls >/dev/null 2>&1
}

test_findings_stand_on_their_source_lines() {
    record_tolls old
    record_tolls new "$MORE_TARIFFS; s/return trip.tariff/int unused = trip.km;\n&/"
    place='new/src/toll/road/Tolls.java:28'
    expect_status 1 profdiff --source-path none:new/src old.prof new.prof
    expect_in stdout "$place: regression: call went megamorphic"
    expect_in stdout '28 | return trip.tariff.cents(trip.km);'
    expect_equal "$(grep -c ': regression\|: change' stdout)" 1

    mkdir jars
    jar -cf jars/new.jar -C new toll
    expect_status 1 profdiff --classpath 'jars/*' --source-path new/src --format github old.prof new.prof
    expect_in stdout '::error file=new/src/toll/road/Tolls.java,line=28,'
    for format in markdown html; do
        expect_status 1 profdiff --source-path new/src --format "$format" old.prof new.prof
        expect_in stdout "$place"
        expect_in stdout 'method appeared'
        expect_in stdout 'Flat is created in'
    done
    expect_status 1 profdiff --classpath jars/new.jar --format json old.prof new.prof
    expect_equal "$(jq -c '.changes[0] | [.file, .line]' stdout)" '["toll/road/Tolls.java",28]'

    head -c 300 jars/new.jar >cut.jar
    cp jars/new.jar garbled.jar
    offset=$(grep -abo 'Tolls.class' garbled.jar | head -1 | cut -d: -f1)
    printf 'garbage!' | dd of=garbled.jar bs=1 seek=$((offset + 99)) conv=notrunc status=none
    cp -r new short
    truncate -s -9 short/toll/road/Tolls.class
    javac -g:none -d bare new/src/toll/road/Tolls.java
    for fault in 'old does not match' 'cut.jar cannot read' 'garbled.jar Tolls.class' 'short damaged' \
        'bare without line' 'missing no such'; do
        expect_status 1 profdiff --classpath "${fault%% *}" old.prof new.prof
        expect_in stderr "warning: ${fault%% *}"
        expect_in stderr "${fault#* }"
        expect_equal "$(sed -n '4s/, +[0-9]*%//p' stdout)" 'regression: call went megamorphic [morphism]'
    done
}

test_lines_of_branches_switches_and_traps() {
    javac -d . "$ROOT/examples/Tokens.java"
    expect_status 1 profdiff --fail-on change --classpath . --source-path "$ROOT/examples" "$ROOT"/baselines/tokens{,.digits}.baseline
    expect_in stdout '| switch (c) {'
}

test_github_gets_the_ten_hottest_of_a_level_and_the_number_of_the_rest() {
    for side in 0 4; do
        printf 'profile: 1\nfamily: jvm\nmethods:\n' >$side.prof
        for size in {11..23}; do
            echo "- {name: 'a.B.f$size()void', sites: [{kind: branch, index: 1, count: ${size}000, taken: ${side}000}]}"
        done | sed 's/taken: 0000/taken: 0/' >>$side.prof
    done
    expect_status 1 profdiff --format github 0.prof 4.prof
    expect_equal "$(sed -n 's/^::error .*a\.B\.f\([0-9]*\).*/\1/p' stdout | xargs)" '23 22 21 20 19 18 17 16 15 14'
    expect_in stdout '3 more errors are left out'
}
