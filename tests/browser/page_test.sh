# shellcheck shell=bash
# The HTML pages in headless Chromium. Screenshots are left in build/screenshots.

# drive PAGE STEP...: at no step may the page fetch, fail, overflow, or cover its search bar.
drive() {
    mkdir -p "$ROOT/build/screenshots"
    node "$ROOT/tests/browser/drive.js" "$1.html" "$ROOT/build/screenshots/$1" "${@:2}" >states
    expect_equal "$(jq -sc 'map([.requests, .errors, .scripts, .overflows, .barOnTop]) | unique' states)" '[[0,0,1,false,true]]'
    expect_equal "$(jq -s '.[-1].background != .[-2].background' states)" true
}

after_each_step() {
    jq -sc ".[:-2] | map(.$1)" states
}

# after STEP FILTER: step 0 is the load.
after() {
    jq -scr ".[$1] | $2" states
}

tolls_diff() {
    long=com.example.infrastructure.motorways.billing
    for side in old new; do
        tolls $side "s/^import/package $long; import/; $([ $side = old ] || echo "$MORE_TARIFFS")"
        mkdir -p "$side/${long//.//}"
        mv $side/Tolls.java "$side/${long//.//}"
        profrecord -o $side.prof --include 'com.*' -- java -cp $side $long.Tolls >/dev/null 2>&1
    done
    expect_status 1 profdiff --source-path new -o "$1.html" old.prof new.prof
}

test_a_diff_by_keyboard_with_filters_in_the_address() {
    tolls_diff keys
    drive keys key:/ type:tolls key:Tab key:ArrowDown key:Tab key:Tab key:Enter key:/ type:zzz reload back back back
    expect_equal "$(after_each_step focus | jq -c '.[:9]')" '["BODY","search","search","kind","kind","severity","SUMMARY","SUMMARY","search"]'
    expect_equal "$(after_each_step open | jq -c '.[6:8]')" '[1,0]'
    expect_equal "$(after_each_step shown)" '[1,1,1,1,1,1,1,1,1,0,0,1,1,1]'
    expect_equal "$(after_each_step search | jq -c '.[9:]')" '["tollszzz","tollszzz","tolls","tolls",""]'
    expect_equal "$(after_each_step hash | jq -c '.[11:]')" '["#q=tolls&kind=hotness","#q=tolls",""]'
    expect_equal "$(after 2 .count), $(after 10 .count)" '1 of 1 finding, 0 of 1 finding'
}

test_a_diff_on_a_phone() {
    tolls_diff phone
    drive phone width:390 ask:document.title ask:document.body.innerText 'open:.followers li' scroll:0 \
        'ask:document.querySelector(".new-type").getBoundingClientRect().bottom < innerHeight' \
        'hash:#severity=regression' 'hash:#f000000000000'
    expect_equal "$(after 6 .answer) $(after 7 '[.shown, .followers, .isStale]') $(after 8 .isStale)" 'true [1,0,false] true'
    profdiff --source-path new -o respelled.html old.prof "$PWD/new.prof" || true
    expect_equal "$(grep -o 'id="f[0-9a-f]*"' respelled.html)" "$(grep -o 'id="f[0-9a-f]*"' phone.html)"
    expect_equal "$(after 1 .lineSeen) $(after 4 .targetSeen)" 'true true'
    expect_equal "$(after 2 .answer)" 'JIT profile changes: new.prof against old.prof'
    after 3 .answer >text
    for part in 'FAIL Slower by an estimated' 'Fix it there' 'call went megamorphic, +' '199,744' "$long.Tolls\$Commuter" 'change method appeared' Tolls.java:27; do
        expect_in text "$part"
    done
    [ "$(grep -c 'method appeared.*Tolls.java:[0-9]' text)" -ge 1 ] || fail 'the followers lack their lines'
}

test_the_map_of_a_diff_shows_the_change_and_opens_its_finding() {
    tolls_diff diff
    colours='ask:[".regression", ".bar i", ".map button", ".rose"].map((s) => getComputedStyle(document.querySelector(s))).map((c, i) => i ? c.backgroundColor : c.color)'
    drive diff "$colours" 'click:.map button:first-child' 'click:.map button:first-child' reload back back
    expect_equal "$(after 5 '[.cells, .hash, .top]') $(after 6 .cells)" "$(after 2 '[.cells, .hash, .top]') $(after 0 .cells)"
    expect_equal "$(after 0 '.cells[0] | test("^Tolls [+][0-9]{3,}%$")') $(after 2 '.cells[0] | test("^toll [+]")')" 'true true'
    expect_equal "$(after 1 '.answer | [.[0] == .[3], .[0] != .[1]]')" '[true,true]'
    expect_equal "$(after 3 '[.targetSeen, .focus, (.hash | test("^#f"))]')" '[true,"SUMMARY",true]'
}

test_regressions_come_first() {
    { branch_profile 1000 && branch_profile 0 | sed '1,3d; s/a.B.f/a.B.g/; s/10000/5000/'; } >old.prof
    sed 's/taken: 1000/taken: 9000/; s/taken: 0/taken: 100/' old.prof >new.prof
    expect_status 1 profdiff -o order.html old.prof new.prof
    drive order
    expect_equal "$(after 0 .first)" 'regression dead arm came alive in a.B.g()void #7 #'
}

test_a_suite_is_searched_for_tests_and_names_stay_text() {
    name='</script><script>alert(1)</script><img src=x>'
    branch_profile 0 | sed "s|a.B.f|$name|" >first.prof
    cp "$ROOT/baselines/tokens.baseline" second.prof
    cp second.prof quiet.prof
    echo 'tests: [{name: first, profile: [first.prof]}, {name: second, profile: [second.prof]}, {name: quiet, profile: [quiet.prof]}]' >proftest.yaml
    proftest --bless >/dev/null
    sed -i 's/taken: 0/taken: 900/' first.prof
    profdump "$ROOT"/baselines/tokens.digits.baseline{,} >second.prof
    expect_status 1 proftest --html run.html
    drive run key:/ type:quiet ask:document.body.innerText back type:first width:390 'hash:#result=failed' ask:document.body.innerText
    expect_equal "$(after 7 '.count | sub(",.*"; "")') $(after 8 '.answer | [scan("PASS|FAIL")]')" '1 of 3 tests ["FAIL"]'
    expect_equal "$(after 2 '.count | sub("of [0-9]+ f"; "f")')" '1 of 3 tests, 0 findings'
    expect_equal "$(after 3 '.answer | [contains("PASS quiet"), contains("FAIL")]')" '[true,false]'
    expect_equal "$(after 5 '[.shown, .first]')" "[1,\"regression dead arm came alive in $name()void #7 #\"]"
}

test_all_of_javac() {
    profrecord -o javac.html --include 'com.sun.tools.javac.*' -- javac -d classes "$ROOT"/examples/*.java 2>/dev/null
    methods=$(grep -c '<details class="item" id="m' javac.html)
    [ "$methods" -gt 400 ] || fail 'the page has too few methods to test'
    [ "$(grep -o '<div class="site"' javac.html | wc -l)" -gt 1000 ] || fail 'the page has too few sites to test'
    drive javac key:/ type:javatokenizer.readtoken back 'open:[data-noun=method] > .item' 'open:.site' width:390 \
        key:BackTab key:BackTab key:BackTab key:BackTab key:BackTab key:BackTab width:1100 \
        'focus:.map button:first-child' key:Enter key:Enter key:Enter \
        hash: 'click:.map button:first-child' back 'click:[data-noun=site] + .more' 'click:.first a' back 'hash:#kind=megamorphic'
    expect_equal "$(after 19 '.count | test(" of .* methods.* in ")') $(after 23 .count)" "true $(after 21 .count)"
    expect_equal "$(after 24 '.count | test("^[1-9][0-9,]* of [0-9,]+ sites")')" true
    expect_equal "$(after 0 '.count | gsub(","; "") | sub(".*[)] "; "")')" "$methods methods (first 200 shown)"
    expect_equal "$(after 2 '[.shown > 0, .shown < 20, .firstSeen]') $(after 3 .shown)" '[true,true,true] 210'
    expect_equal "$(after 4 '[.targetSeen, .shown]') $(after 5 .targetSeen)" "[true,$((methods + 10))] true"
    expect_equal "$(after_each_step focusSeen | jq -c '.[7:13] | unique')" '[true]'
    expect_equal "$(after_each_step 'cells[0]' | jq '.[14:17] | unique | length') $(after 17 '[.targetSeen, .focus]')" '3 [true,"SUMMARY"]'
}

test_a_profile_ranks_its_sites_with_their_lines() {
    tolls . "$MORE_TARIFFS"
    profrecord -o run.prof --include 'Tolls*' -- java -cp . Tolls >/dev/null 2>&1
    profdump -o profile.html run.prof
    drive profile ask:document.title width:390
    expect_equal "$(after 0 '.first | sub("^[0-9.]+"; "")')" '% call through a table in Tolls.toll Tolls.java:27 #'
    expect_equal "$(after 1 .answer) $(after 2 .lineSeen)" 'JIT profile: run.prof true'
}
