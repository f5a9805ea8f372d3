# shellcheck shell=bash
# The npm package, which $PACKAGE names, in a fresh project.

COMMANDS=(profdiff profdump profmerge profrecord proftest)

# Takes the ordinary build off the PATH, so that only the package can answer.
leave_the_build() {
    BUILT=${PATH%%:*}
    PATH=${PATH#*:}
}

# Lays the package out as npm does, for the tests that are not about npm.
unpack() {
    leave_the_build
    mkdir -p 'my project/node_modules/'{.bin,proftools}
    TREE="$PWD/my project/node_modules/proftools"
    tar -xf "$PACKAGE" -C "$TREE" --strip-components 1
    for name in "${COMMANDS[@]}"; do ln -s "../proftools/bin/$name" "$TREE/../.bin"; done
    PATH=${TREE%/*}/.bin:$PATH
}

test_npm_installs_it_and_it_finds_a_slowdown() {
    leave_the_build
    export npm_config_cache=$PWD/cache npm_config_offline=true npm_config_update_notifier=false
    echo '{"name": "app", "private": true}' >package.json
    npm install --save-dev --ignore-scripts --no-audit "$PACKAGE"
    expect_equal "$(npx proftest --version)" "$("$BUILT/proftest" --version)"
    PATH=$PWD/node_modules/.bin:$PATH

    cp "$ROOT/examples/tolls.js" .
    printf 'tests:\n- {name: tolls, profile: [run.prof], budget: 2%%}\n' >proftest.yaml
    profrecord -o run.prof -- node tolls.js 300
    proftest --bless
    profmerge -o old.prof run.prof
    profdump -o old.txt old.prof
    expect_in old.txt 'tolls.js:toll'
    sed -i 's/{km, rate: 7, extra}/{[extra]: true, km, rate: 7}/' tolls.js
    profrecord -o run.prof -- node tolls.js 300
    expect_status 1 profdiff old.prof run.prof
    expect_in stdout 'went megamorphic'
    expect_status 1 proftest
    expect_in stdout 'went megamorphic'
}

test_it_records_and_samples_a_jvm() {
    unpack
    unset PROFTOOLS_SAMPLES
    expect_status 0 profrecord -o run.prof -- java -cp "$ROOT/build/examples" Tolls
    expect_in run.prof 'Tolls.toll'
    expect_in run.prof 'tag: "sampling", key: "runs", count: 1'
}

test_the_launcher_becomes_the_command() {
    unpack
    printf 'in\0put' >input
    # shellcheck disable=SC2016 # the inner shell expands these
    local script='echo $PPID >parent; printf "<%s>" "$@" >words; cat; echo error >&2; echo more >&3'
    profrecord -o run.prof -- sh -c "$script; node -e 0" sh '' 'a  b' '*' <input >output 2>errors 3>third &
    wait $!
    expect_equal "$(cat parent)" $!
    expect_equal "$(cat words)" '<><a  b><*>'
    expect_same output input
    expect_in errors error
    expect_equal "$(cat third)" more
    expect_status 2 profdump missing.prof
    expect_in stderr 'profdump: missing.prof'
}

test_another_platform_is_named() {
    unpack
    mkdir other
    # shellcheck disable=SC2016 # the stand-in expands it
    printf '#!/bin/sh\nif [ "$1" = -s ]; then echo Darwin; else echo arm64; fi\n' >other/uname
    chmod +x other/uname
    PATH=$PWD/other:$PATH expect_status 2 proftest
    expect_in stderr 'proftest: this package has no program for Darwin-arm64, only for: Linux-'
}

test_the_programs_need_no_library() {
    unpack
    for program in "$TREE"/libexec/*; do
        readelf --program-headers --dynamic "$program" >headers
        expect_in headers LOAD
        expect_not_in headers INTERP
        expect_not_in headers NEEDED
    done
    for name in glibc LGPL-2.1 libyaml minizip xxhash yajl zlib; do
        [ -s "$TREE/licenses/$name" ] || fail "the licence $name is missing"
    done
    # A static glibc does these by loading a shared object of the machine that it runs on.
    nm --undefined-only "$BUILT/../libproftools.a" >symbols
    expect_in symbols ' U getenv'
    expect_equal "$(grep -E ' U (iconv_open|dlopen|getpw|getgr[gne]|getaddrinfo|gethostby|wordexp)' symbols)" ''
}

# qemu is given no arm64 libraries. The input goes through zlib and UTF-16.
test_the_arm64_program_writes_the_same_bytes() {
    unpack
    local arm64=(qemu-aarch64 "$TREE/libexec/Linux-aarch64")
    [ "$(uname -m)" != aarch64 ] || arm64=("${arm64[1]}")
    cp "$ROOT"/examples/{first,second}-run.prof .
    iconv -f UTF-8 -t UTF-16 first-run.prof | gzip >wide.prof.gz
    "$BUILT/profmerge" -o expected.prof first-run.prof second-run.prof
    "${arm64[@]}" profmerge -o merged.prof wide.prof.gz second-run.prof
    expect_same merged.prof expected.prof
    for name in "${COMMANDS[@]}"; do
        expect_equal "$("${arm64[@]}" "$name" --version)" "$("$BUILT/$name" --version)"
    done
    expect_status 2 "${arm64[@]}" unknown
}
