# shellcheck shell=bash
# Real JVMs' dumps and JVMCI text, in $SAMPLES/hotspot.

hotspot=$SAMPLES/hotspot

without_lambda_names() {
    sed -E 's/[$]Lambda[^;]*;/Lambda;/'
}

test_every_dump_loads_and_its_baseline_stands_for_it() {
    for file in "$hotspot"/*.gz; do
        profdump --check "$file"
        profdump "$file" >stored
        expect_same <(profdump stored) stored
        expect_status 0 profdiff --fail-on regression,change,improvement,note stored "$file"
    done
}

test_jvmci_text_prints_back_through_prof() {
    for jdk in 11 17 21 25; do
        profdump -o stored.prof "$hotspot/paired-$jdk.jvmci.gz"
        profdump --format jvmci stored.prof | without_lambda_names >actual
        zcat "$hotspot/paired-$jdk.jvmci.gz" | without_lambda_names >expected
        expect_same actual expected
    done
}

# Each line with its method, without what a dump does not hold. Up to JDK 21, the JVM's text for a type
# check goes by counters that mean something else, so only the types of calls are kept there.
comparable() {
    without_lambda_names | awk -v jdk="$1" '
        /^===/ { method = $2; print $2, $3, $4; next }
        /^(canBe|deoptimization| [A-Z])/ { next }
        /^executionCount/ { split($1, parts, "@"); counted = parts[2] }
        /^[a-z]/ { split($1, parts, "@"); skipped = /^types/ && parts[2] != counted && jdk < 25 }
        !skipped { print method, $0 }'
}

test_a_dump_gives_the_jvms_own_counts_probabilities_types_and_flags() {
    for jdk in 11 17 21 25; do
        zcat "$hotspot/paired-$jdk.jvmci.gz" | comparable "$jdk" | sort -s -k1,1 >expected
        profdump --format jvmci "$hotspot/paired-$jdk.txt.gz" | comparable "$jdk" |
            awk 'NR == FNR { wanted[$1]; next } $1 in wanted' expected - | sort -s -k1,1 >actual
        [ "$(wc -l <expected)" -gt 1000 ] || fail "too little is compared on JDK $jdk"
        expect_same actual expected
    done
}

test_odd_names_and_wrapped_counters() {
    profdump "$hotspot/odd-17.txt.gz" >odd
    expect_in odd "Profile data for Odd\$Twin.has (a) 'b'(int)int"
    expect_in odd "(Bimorphic: Odd\$Twin 119659 | Odd\$Twin#2 59830)"
    expect_in odd 'int[] 14872 | long[][] 14872'
    profdump "$hotspot/paired-17.txt.gz" >shop
    expect_in shop 'Shop.合計('
    expect_not_in shop Fake
    # Both main's loop and the method that it calls ran 5 billion times.
    expect_status 2 profdiff "$hotspot"/overflow-25.txt.gz{,}
    expect_in stdout 'may have wrapped in 2 methods'
    expect_in stdout 'its counters overflowed, so its cost is unknown'
    expect_status 0 profdiff --fail-on regression "$hotspot"/overflow-25.txt.gz{,}
}

test_one_program_on_other_jvms_has_the_same_code_and_no_findings() {
    # -XX:+PrintInlining shows this difference too.
    cat >policy.yaml <<'END'
accept:
- method: "Shop.currency(*"
  kind: inlining
  reason: from JDK 18, a call that its method seldom makes is not hot
END
    for pair in 'paired-11.txt paired-17.txt' 'paired-17.txt paired-21.txt' 'arm64-17.txt logfile-25.log' \
        'default-17.txt default-25.txt'; do
        expect_status 0 profdiff --policy policy.yaml --include 'Shop.*' --include 'Shop$*' --fail-on regression,improvement "$hotspot/${pair% *}.gz" "$hotspot/${pair#* }.gz"
    done
    expect_status 0 profmerge -o merged.prof --include 'Shop.*' "$hotspot"/{arm-17,arm64-17,default-17}.txt.gz
    expect_equal "$(cat stderr)" ''
}
