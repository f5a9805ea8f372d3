# shellcheck shell=bash
# The HTML pages in headless Chromium. Screenshots are left in build/screenshots.

drive() {
    mkdir -p "$ROOT/build/screenshots"
    node "$ROOT/tests/browser/drive.js" "$1.html" "$ROOT/build/screenshots/$1" "${@:2}" >states
    expect_equal "$(jq -sc 'last | [.requests, .errors, .scripts, .overflows]' states)" '[1,0,1,false]'
    expect_equal "$(jq -s '.[-1].background != .[-2].background' states)" true
}

after_each_step() {
    jq -sc ".[:-2] | map(.$1)" states
}

test_a_diff_by_keyboard() {
    tolls . "$MORE_TARIFFS"
    profrecord -o new.prof --include 'Tolls*' -- java -cp . Tolls >/dev/null 2>&1
    cp "$ROOT/baselines/tolls.baseline" .
    expect_status 1 profdiff -o diff.html tolls.baseline new.prof
    drive diff
    cp diff.html keys.html
    drive keys key:/ type:commuter key:Tab key:Tab key:Tab key:Enter key:/ type:zzz
    expect_equal "$(after_each_step focus)" '["BODY","search","search","kind","severity","SUMMARY","SUMMARY","search","search"]'
    expect_equal "$(after_each_step open)" '[1,1,1,1,1,1,0,0,0]'
    expect_equal "$(after_each_step shown)" '[1,1,1,1,1,1,1,1,0]'
}

test_a_run_is_filtered_by_kind_and_severity_and_names_stay_text() {
    name='</script><script>alert(1)</script><img src=x>'
    branch_profile 0 | sed "s|a.B.f|$name|" >first.prof
    cp "$ROOT/baselines/tokens.baseline" second.prof
    echo 'tests: [{name: first, profile: [first.prof]}, {name: second, profile: [second.prof]}]' >proftest.yaml
    proftest --bless >/dev/null
    sed -i 's/taken: 0/taken: 900/' first.prof
    profdump "$ROOT"/baselines/tokens.digits.baseline{,} >second.prof
    expect_status 1 proftest --html run.html
    drive run key:Tab key:Tab key:ArrowDown key:Tab key:ArrowDown
    expect_equal "$(jq -s '.[0].shown > 1' states) $(jq -sc '[.[3,5].shown]' states)" 'true [1,0]'
    expect_equal "$(jq -sr '.[3].first' states)" "regression dead arm came alive in $name()void #7"
}

test_all_of_javac() {
    profrecord -o javac.html -- javac -d classes "$ROOT"/examples/*.java 2>/dev/null
    [ "$(grep -c '^<details' javac.html)" -gt 1000 ] || fail 'the page is too small to test'
    drive javac key:/ type:javatokenizer.readtoken
    expect_equal "$(jq -s '.[0].shown == 200 and .[2].shown > 0 and .[2].shown < 10' states)" true
}
