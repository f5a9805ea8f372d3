# shellcheck shell=bash
# What the commands make of a profile that was read from a running JVM. The profiles are by hand.

THREE_TYPES='count: 9000, types: [{name: A, count: 3000}, {name: B, count: 2000}]'

# method NAME TIER FIELDS SITES [SECTIONS]: of a live read
method() {
    echo "- {name: 'shop.Cart.$1()void', line: 10, $3, sites: [$4], sections: [${5:-}
   {tag: tier, key: runs, name: '$2', count: 1}, {tag: source, key: file, name: Cart.java, count: 1}]}"
}

# table_call INDEX and spent METHOD LINE MILLISECONDS: entries of sections
table_call() { echo "{tag: dispatch, key: table, index: $1, count: 9000},"; }
spent() { echo "{tag: time, key: running, name: 'shop.Cart.$1()void', index: $2, count: ${3}000},"; }

# production [unsampled]: the warm-up counted most in start(), but the time goes to price().
production() {
    echo 'profile: 2
family: jvm
mode: tiered
type_width: 2
producer: {sources: [live], records: [all_sites, counts, dispatch, source, tier, traps]}'
    [ -n "${1:-}" ] || echo "sections: [$(spent price 12 100) $(spent price 14 500) $(spent price 16 50)
  $(spent start 30 10) $(spent refund 40 300) $(spent parse 52 40) {tag: sampling, key: runs, count: 1}]"
    echo methods:
    method price 4 'invocations: 9000' "
   {kind: type, index: 1, line: 12, op: invokevirtual Tax.of, $THREE_TYPES},
   {kind: type, index: 7, line: 14, op: invokeinterface Rule.apply, $THREE_TYPES},
   {kind: call, index: 9, line: 16, op: invokestatic Log.slow, count: 2000}" "$(table_call 1) $(table_call 7)"
    method start 3 'invocations: 90000' "{kind: type, index: 1, line: 30, op: invokevirtual Part.init,
   ${THREE_TYPES/9000/90000}}" "$(table_call 1 | sed s/9000/90000/)"
    method refund 4 'invocations: 5000' ''
    method parse 3 'invocations: 5000, decompiles: 9' \
        '{kind: branch, index: 3, line: 52, op: ifeq, count: 5000, taken: 9, traps: {unstable_if: 1}}'
}

# They see one Rule, take no slow path, never refund, and have eight rows and a method of their own.
recorded_tests() {
    local many='count: 900000, types: [{name: C, count: 400000}, {name: B, count: 300000}, {name: A, count: 200000}]'
    echo "profile: 2
family: jvm
mode: level3
type_width: 8
producer: {sources: [hotspot], records: [all_sites, cost, counts, dispatch, traps]}
methods:
- {name: 'shop.Cart.price()void', invocations: 900000, sites: [
   {kind: type, index: 1, op: invokevirtual Tax.of, $many},
   {kind: type, index: 7, op: invokeinterface Rule.apply, count: 900000, types: [{name: A, count: 900000}]},
   {kind: call, index: 9, op: invokestatic Log.slow, count: 0}],
   sections: [{tag: dispatch, key: table, index: 1, count: 900000}, {tag: cost, key: bytecodes, count: 9000000}]}
- {name: 'shop.Cart.start()void', invocations: 900000, sites: [{kind: type, index: 1, op: invokevirtual Part.init, $many}],
   sections: [{tag: dispatch, key: table, index: 1, count: 900000}]}
- {name: 'shop.Cart.parse()void', invocations: 5000, sites: [{kind: branch, index: 3, op: ifeq, count: 5000, taken: 4000}]}
- {name: 'shop.CartTest.run(int)int', invocations: 7000000}"
}

# values KEY: its values in the JSON of ./stdout, on one line
values() { grep -o "\"$1\": *[^,}]*" stdout | sed 's/^[^:]*: *//; s/"//g' | xargs; }

test_costs_are_ranked_by_the_time_of_their_lines() {
    production >live.prof
    expect_status 0 profdump --costs 9 --format json live.prof
    expect_equal "$(values line)" '14 12 52 30'
    expect_equal "$(values key)" 'itable vtable trap vtable'
    expect_equal "$(values tier)" '4 4 3 3'
    expect_status 0 profdump --costs 3 live.prof
    expect_in stdout 'those of the warm-up'
    expect_in stdout 'shop/Cart.java:14: call through a table, 50% of the time'
    expect_in stdout 'A 33.3% | B 22.2% | other 44.4%'
    expect_in stdout 'tier 3, recompiled 9 times'
    expect_not_in stdout 'Cart.start'
    expect_equal "$(cat stderr)" ''
}

test_without_samples_counts_rank_and_say_so() {
    production unsampled >live.prof
    expect_status 0 profdump --costs 1 live.prof
    expect_in stdout 'It has no samples of time'
    expect_in stdout 'shop/Cart.java:30: call through a table, 83.3% of the counted calls'
}

test_the_other_views_show_time_tiers_and_lines() {
    production >live.prof
    expect_status 0 profdump --top 1 live.prof
    expect_in stdout 'shop.Cart.price()void  65% of the time; tier 4, at shop/Cart.java:10'
    mkdir -p src/shop
    seq -f 'statement%g();' 60 >src/shop/Cart.java
    expect_status 0 profdump --explain Cart.price live.prof
    expect_in stdout '9,000 calls in the warm-up; tier 4; 65% of the time'
    expect_in stdout '9,000    14 | statement14();'
    expect_status 0 profdump --format html live.prof
    expect_in stdout '65% of the sampled time; tier 4'
}

test_a_source_file_cannot_lead_out_of_its_package() {
    production | sed 's|Cart.java|../Cart.java|' >live.prof
    expect_status 0 profdump --costs 1 live.prof
    expect_not_in stdout Cart.java
}

test_tests_are_compared_with_production_in_either_order() {
    production >live.prof
    recorded_tests >tests.prof
    for sides in 'tests.prof live.prof' 'live.prof tests.prof'; do
        # shellcheck disable=SC2086 # two names
        expect_status 1 profdiff --format json $sides
        expect_equal "$(values rule)" 'megamorphic-in-production method-untested line-untested'
        expect_equal "$(values line)" '14 10 16'
        expect_in stdout "has 65% of production's time"
    done
}

# with_major_rule TRAPS: production, where one Rule had nearly all of the warm-up
with_major_rule() {
    production | sed "s/key: table, index: 7/key: major, index: 7/
        /Rule.apply/{s/count: 3000/count: 8990/; s/count: 2000/count: 1/; s/types:/traps: {$1}, &/}"
}

test_types_that_were_always_rare_make_no_table_call() {
    recorded_tests >tests.prof
    for traps in '' 'null_check: 1'; do
        with_major_rule "$traps" >live.prof
        expect_status 0 profdump --costs 9 --format json live.prof
        expect_equal "$(values line)" '12 52 30'
        profdiff --format json tests.prof live.prof >stdout || true
        expect_equal "$(values rule)" 'method-untested line-untested'
    done
}

test_a_call_that_was_not_counting_did_not_go_megamorphic() {
    production >later.prof
    sed '/Part.init/{n; s/count: 90000, types: [^]]*]/count: 0, types: []/}
        s/{tag: dispatch, key: table, index: 1, count: 90000},//' later.prof >tier3.prof
    sed "s/name: '3'/name: '2'/" tier3.prof >tier2.prof
    expect_status 1 profdiff tier3.prof later.prof
    expect_in stdout 'Cart.java:30: regression: call went megamorphic'
    expect_status 1 profdiff tier2.prof later.prof
    expect_in stdout '0 regressions, 2 changes'
}

test_types_that_came_after_the_warm_up_make_a_table_call() {
    with_major_rule 'class_check: 1' >live.prof
    recorded_tests >tests.prof
    expect_status 0 profdump --costs 1 live.prof
    expect_in stdout 'shop/Cart.java:14: call through a table'
    expect_status 1 profdiff tests.prof live.prof
    expect_in stdout 'shop/Cart.java:14: regression: call is megamorphic only in production'
}

test_two_reads_show_what_changed() {
    production >later.prof
    expect_status 0 profdiff later.prof later.prof
    sed "s/decompiles: 9/decompiles: 2/; s/, traps: {unstable_if: 1}//; s/name: '4'/name: '3'/" later.prof >first.prof
    expect_status 1 profdiff --format json first.prof later.prof
    expect_equal "$(values rule)" 'tier-rose tier-rose method-recompiled trap-new'
}

test_a_fleet_merges_though_only_some_have_samples() {
    production >a.prof
    production unsampled >b.prof
    profmerge -o ab.profb a.prof b.prof
    profmerge -o ba.profb b.prof a.prof
    expect_same ab.profb ba.profb
    expect_status 0 profdump --costs 1 ab.profb
    expect_in stdout 'from 1 of its 2 reads'
    expect_in stdout 'shop/Cart.java:14: call through a table, 50% of the time'
    expect_in stdout '500 ms on this line; 9,000 calls in the warm-up'
}

test_it_never_feeds_a_budget() {
    production >live.prof
    recorded_tests >tests.prof
    expect_status 2 profdiff --budget 2 tests.prof live.prof
    expect_in stderr 'live.prof: it was read from a running VM'
    expect_status 2 profdump --budget 2 live.prof
    expect_in stderr 'live.prof: it was read from a running VM'
    expect_status 2 profmerge -o both.prof tests.prof live.prof
    expect_in stderr 'only one was read from a running VM'
}
