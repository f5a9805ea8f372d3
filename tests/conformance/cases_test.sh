# shellcheck shell=bash
# Dumps that were made for a case, in $CASES/files.

test_the_next_jdks_flags_are_read() {
    for file in "$CASES"/files/next-jdk-{flags,branch}.txt; do
        expect_status 0 profdump --include 'F.f(*' "$file"
        expect_in stdout 'null: seen'
        expect_in stdout '#6: 0.500 (taken 49872 of 99744) ifnonnull'
    done
}
