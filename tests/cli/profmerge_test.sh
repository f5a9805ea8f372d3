# shellcheck shell=bash

make_runs() {
    mkdir -p runs/deeper
    for run in $(seq "$1"); do branch_profile $((run * 37)) >"runs/$run.prof"; done
}

test_bytes_do_not_depend_on_threads_order_or_grouping() {
    make_runs 70
    profmerge -j 1 -o one.profb runs
    # shellcheck disable=SC2046 # the names have no spaces
    profmerge -j 5 -o shuffled.profb $(find runs -type f | sort -r)
    expect_same shuffled.profb one.profb
    # The tree of docs/merging.md.
    mkdir parts
    find runs -type f | split -l 16 - parts/list-
    find parts -name 'list-*' -print0 | xargs -0 -P 2 -I{} profmerge -j 1 -o {}.profb --input-files {}
    profmerge -o tree.profb parts/*.profb
    expect_same tree.profb one.profb
    profmerge -o all.prof runs
    expect_in all.prof 'runs: 70'
    expect_in all.prof 'count: 700000, taken: 91945, spread: [0.003700, 0.259000]'
}

test_more_inputs_than_the_open_file_limit() {
    make_runs 100
    (ulimit -n 24 && profmerge -j 4 -o all.prof runs)
    expect_in all.prof 'runs: 100'
}

test_weights_and_lists() {
    make_runs 2
    printf '\xef\xbb\xbf# nightly\r\n3,runs/1.prof\r\n\r\nruns/2.prof' >list
    profmerge -o listed.prof --input-files list
    profmerge -o weighted.prof --weighted-input 3,runs/1.prof runs/2.prof
    expect_same listed.prof weighted.prof
    expect_in listed.prof 'taken: 185'
    expect_status 2 profmerge -o out.prof --weighted-input 0,runs/1.prof
    echo '1.5,runs/1.prof' >list
    expect_status 2 profmerge -o out.prof -f list
    expect_in stderr 'list:1:1:'
}

test_a_folder_leaves_out_hidden_files_and_the_output() {
    make_runs 2
    echo junk >runs/.hidden
    branch_profile 1 >runs/deeper/3.prof
    profmerge -o runs/all.prof runs
    profmerge -o runs/all.prof runs
    expect_in runs/all.prof 'runs: 3'
    mkdir none
    expect_status 2 profmerge -o out.prof none
}

test_a_bad_input_fails_the_merge_unless_it_is_skipped() {
    make_runs 3
    profmerge -o whole.profb runs/1.prof
    head -c 40 whole.profb >runs/cut.profb
    echo old >out.prof
    expect_status 2 profmerge -o out.prof runs
    expect_in stderr 'runs/cut.profb: byte 40'
    expect_equal "$(cat out.prof)" old
    expect_status 0 profmerge --skip-bad -o out.prof runs
    expect_in stderr 'skipped: runs/cut.profb'
    expect_in out.prof 'runs: 3'
    expect_status 2 profmerge --skip-bad -o out.prof runs/cut.profb missing
    expect_status 2 profmerge --skip-bad -o out.prof runs "$ROOT/examples/first-run.prof"
    expect_in stderr family
    expect_status 2 profmerge --include nothing -o out.profb runs/?.prof
}

test_progress_shows_only_on_a_terminal() {
    make_runs 3
    on_terminal 'profmerge -o out.prof runs'
    expect_in terminal 'merging 3 of 3'
    expect_status 0 profmerge -o out.prof runs
    expect_equal "$(cat stderr)" ''
}

test_version_1_merges_with_version_2() {
    profdump -o new.profb "$ROOT/tests/frozen/jvm-1.profb"
    profmerge -o mixed.profb "$ROOT/tests/frozen/jvm-1.profb" new.profb
    profmerge -o doubled.profb --weighted-input 2,new.profb
    expect_same mixed.profb doubled.profb
}

test_threads_share_a_profile_of_many_blocks() {
    for run in 1 2 3; do
        printf 'profile: 1\nfamily: jvm\nmethods:\n' >"$run.prof"
        seq 1000 "$run" 2999 | sed 's/.*/- {name: m&, invocations: &}/' >>"$run.prof"
    done
    profmerge -j 1 -o one.profb ./?.prof
    profmerge -j 4 -o four.profb ./?.prof
    expect_same four.profb one.profb
    profdump one.profb >streamed
    profdump -o whole.baseline one.profb
    expect_same streamed whole.baseline
    expect_equal "$(grep -c '^Profile data for' streamed)" 2000
}
