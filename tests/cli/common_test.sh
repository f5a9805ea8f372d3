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
