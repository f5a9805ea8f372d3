# shellcheck shell=bash
# The main job, outside the checkout, from each way of getting the tools.

main_job() {
    local PATH=$1:${PATH#*:}
    expect_equal "$(command -v profdiff)" "$1/profdiff"
    tolls old
    tolls new "$MORE_TARIFFS"
    for side in old new; do profrecord -o "$side.prof" -- java -cp "$side" Tolls; done
    profdump -o old.baseline old.prof
    expect_status 1 profdiff old.baseline new.prof
    expect_in stdout 'call went megamorphic'
}

test_from_the_tarball() {
    tar -xf "$ROOT/$(make -s -C "$ROOT" dist)"
    make -s -C proftools-* -j"$(nproc)" CFLAGS=-O0 install DESTDIR="$PWD/stage" PREFIX=/opt/pt
    main_job "$PWD/stage/opt/pt/bin"
    for file in man/man1/profdiff.1 man/man5/profdump-formats.5 bash-completion/completions/proftest zsh/site-functions/_proftools; do
        [ -s "stage/opt/pt/share/$file" ] || fail "$file is not installed"
    done
    make -s -C proftools-* uninstall DESTDIR="$PWD/stage" PREFIX=/opt/pt
    expect_equal "$(find stage -type f)" ''
}

test_from_the_package() {
    make -s -C "$ROOT" deb
    dpkg -x "$ROOT"/build/proftools_*.deb root
    dpkg-deb -f "$ROOT"/build/proftools_*.deb Depends >depends
    expect_in depends libyaml
    expect_in depends libminizip
    main_job "$PWD/root/usr/bin"
}

test_from_a_clone() {
    git clone -q "file://$ROOT" clone
    CFLAGS=-O0 expect_status 0 clone/scripts/demo
    expect_in stdout 'Tolls.java:27: regression: call went megamorphic'
}
