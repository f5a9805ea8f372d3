# shellcheck shell=bash
# The conventions that all five commands share.

test_help_version_and_bad_options() {
    for command in profdump profmerge profdiff profrecord proftest; do
        expect_status 0 "$command" --help
        expect_in stdout Examples:
        expect_status 0 "$command" --version
        expect_in stdout "$command (proftools) "
        expect_status 2 "$command" --frobnicate
        expect_in stderr "$command: unknown or ambiguous option --frobnicate; see '$command --help'"
        expect_status 2 "$command" -Z
        expect_status 2 "$command" -o
        expect_status 2 "$command" --color=purple
        expect_status 2 "$command"
    done
}

test_man_pages_and_completions_have_every_option() {
    for command in profdump profmerge profdiff profrecord proftest; do
        # shellcheck disable=SC2016 # the inner shell expands these
        options=$(bash -c '. "$ROOT/scripts/completions/proftools.bash"; _proftools "$1" -- "$1"; echo "${COMPREPLY[@]}"' - "$command")
        [[ $options == *--include* ]] || fail "no completions for $command"
        cat "$ROOT/man/$command.1" "$ROOT/man/proftools.7" >pages
        for option in $options; do
            expect_in pages "Fl -${option#--}"
            expect_in "$ROOT/scripts/completions/_proftools" "$option"
        done
    done
}

test_colour_only_on_a_terminal() {
    branch_profile 1000 >old
    branch_profile 9000 >new
    expect_status 1 profdiff old new
    expect_not_in stdout $'\e['
    expect_status 1 profdiff --color=always old new
    expect_in stdout $'\e['
    on_terminal 'profdiff old new; true'
    expect_in terminal $'\e['
    NO_COLOR=1 on_terminal 'profdiff old new; true'
    expect_not_in terminal $'\e['
}

test_a_closed_pipe_ends_quietly() {
    { printf 'profile: 1\nfamily: chakra\nmethods:\n' && seq -f '- name: f%g' 20000; } >many
    (trap '' PIPE; profdump many 2>stderr || true) | head -1 >first
    expect_equal "$(grep -c -v 'no counts' stderr)" 0
    expect_in first 'Profile data for f1'
}

test_a_full_disk_is_trouble_and_leaves_the_old_file() {
    expect_status 2 profdump -o /dev/full "$ROOT/baselines/tokens.baseline"
    expect_in stderr 'No space left'
    mkdir out
    echo old >out/kept.prof
    # shellcheck disable=SC2016 # the inner shell expands it
    GCOV_PREFIX=$PWD/coverage expect_status 2 bash -c 'ulimit -f 1; profdump -o out/kept.prof "$ROOT/baselines/tokens.baseline"'
    expect_equal "$(cat out/kept.prof) $(ls -A out)" 'old kept.prof'
}

test_an_output_keeps_its_link_and_permissions() {
    branch_profile 1 >in
    install -m 640 /dev/null real.prof
    ln -s real.prof link.prof
    profdump -o link.prof in
    expect_in real.prof 'taken: 1'
    expect_equal "$(stat -c %a real.prof)" 640
}

test_a_gzip_bomb_is_refused_within_a_gigabyte() {
    head -c 64M /dev/zero | gzip -1 >part
    cat part part part part part part part part part >bomb
    # A sanitizer reserves more address space than any cap allows.
    if (ulimit -v 1048576 && profdump --version) >/dev/null 2>&1; then ulimit -v 1048576; fi
    expect_status 2 profdump bomb
    expect_in stderr 'limit of 512 MiB'
}

test_a_name_for_an_open_descriptor_is_written_to() {
    branch_profile 10 >a.prof
    profdump a.prof >dump
    ln -s /dev/stdout link
    for name in /dev/stdout /dev/fd/3 /proc/self/fd/1 /proc/thread-self/fd/3 link; do
        echo kept >summary
        { profdump -o "$name" a.prof && echo after; } >>summary 3>&1
        expect_same summary <(echo kept && cat dump && echo after)
    done
    { echo before && profdump -o /dev/stdout a.prof && echo after; } >summary
    expect_same summary <(echo before && cat dump && echo after)
    exec 4>>summary
    profdump -o "/proc/$$/fd/4" a.prof
    expect_same summary <(echo before && cat dump && echo after && cat dump)
    expect_status 2 profrecord -o /dev/fd/5 -- touch ran 5<a.prof
    expect_in stderr '/dev/fd/5: cannot write'
    [ ! -e ran ] || fail 'the command ran'
}

test_a_dangling_link_is_written_through_and_an_owner_is_kept() {
    branch_profile 10 >a.prof
    mkdir links real
    ln -s second links/first
    ln -s ../real/out.baseline links/second
    profdump -o links/first a.prof
    expect_equal "$(readlink links/first links/second | xargs)" 'second ../real/out.baseline'
    expect_in real/out.baseline 'Profile data for'
    ln -s loop loop
    expect_status 2 profdump -o loop a.prof
    expect_in stderr 'Too many levels'
    ln -s missing/out nowhere
    expect_status 2 profrecord -o nowhere -- touch ran
    [ ! -e ran ] || fail 'the command ran'
    # Only root can give a file away.
    local owner
    [ "$(id -u)" != 0 ] || chown 12345:54321 real/out.baseline
    owner=$(stat -c %u:%g real/out.baseline)
    profdump -o links/first a.prof
    expect_equal "$(stat -c %u:%g real/out.baseline)" "$owner"
}

test_zeros_after_gzip_are_padding_and_other_bytes_are_not() {
    branch_profile 10 | gzip >a.gz
    expect_same <({ cat a.gz && head -c 700 /dev/zero; } | profdump -) <(profdump a.gz)
    { cat a.gz && head -c 700 /dev/zero && echo more; } >b.gz
    expect_status 2 profdump b.gz
    expect_in stderr 'the gzip data is damaged'
}

test_a_tab_in_yaml_indentation_is_named() {
    branch_profile 10 >a.prof
    sed 's/^  inv/\tinv/' a.prof >tab.prof
    expect_status 2 profdump tab.prof
    expect_in stderr 'tab.prof:5:1: a tab in the indentation'
    printf 'thresholds:\n  shift: 0.5\n \tmin_samples: 5\n' >policy.yaml
    expect_status 2 profdiff --policy policy.yaml a.prof a.prof
    expect_in stderr 'policy.yaml:3:2: a tab in the indentation'
    sed '1s/^/\t/' a.prof >tab.prof
    expect_status 2 profdump tab.prof
    expect_in stderr 'tab.prof:1:1: a tab in the indentation'
    printf 'profile: 2\nfamily: jvm\nmethods: [\n\t{name: a} {name: b}]\n' >comma.prof
    expect_status 2 profdump comma.prof
    expect_not_in stderr 'a tab'
    printf 'tests:\n\t- name: a\n' >proftest.yaml
    expect_status 2 proftest
    expect_in stderr 'proftest.yaml:2:1: a tab in the indentation'
}

test_a_count_that_no_run_could_reach_is_warned_of() {
    branch_profile 10 >a.prof
    sed 's/invocations: 10000/invocations: 7000000000000000000/' a.prof >calls.prof
    sed 's/count: 10000/count: 7000000000000000000/' a.prof >site.prof
    { cat a.prof && echo '  sections: [{tag: cost, key: bytecodes, count: 7000000000000000000}]'; } >cost.prof
    for name in calls site cost; do
        expect_status 0 profdump --check $name.prof
        expect_in stderr "warning: $name.prof: a.B.f()void has a count of over 1e16 in one run"
        profdump -o $name.profb $name.prof
        expect_status 0 profmerge -o sum.profb a.prof $name.profb
        expect_in stderr 'swamps the merge'
    done
    expect_status 0 profmerge -o sum.prof a.prof --weighted-input 1000000000,a.prof
    expect_equal "$(cat stderr)" ''
}
