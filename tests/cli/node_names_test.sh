# shellcheck shell=bash

# names PROFILE: each function with its line.
names() {
    profdump --format json "$1" | jq -r '.methods[] | "\(.name) \(.line)"'
}

test_a_wrapped_and_minified_bundle_gets_its_own_names_and_lines() {
    mkdir src
    touch src/trip.ts src/vendor.ts
    cat >main.js <<'JS'
const code = 'function v(){}function t(o){return o.km}for(let i=0;i<999;i++)v(t({km:i}))';
const map = {sources: ['src/vendor.ts', 'src/trip.ts'], ignoreList: [0], names: ['distance'],
             mappings: 'AAAA,cCEA,SAAAA,KACA,YAEA'};
const wrapper = '(function (exports, require) {';
require('vm').runInThisContext(
    `${wrapper}${code} //# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}\n})`,
    {filename: 'bundle.js', columnOffset: -wrapper.length})();
JS
    expect_status 0 profrecord -o out.prof -- node main.js
    expect_equal "$(cat stderr)" ''
    names out.prof >listed
    expect_in listed 'src/trip.ts:distance 3'
    expect_not_in listed vendor.ts
    expect_equal "$(profdump --format json out.prof |
        jq -c '[.methods[].sites[]? | select(.op == "load km") | [.line, .count]]')" '[[4,999]]'
}

test_a_filename_that_is_made_of_data_is_not_stored() {
    mkdir pages
    cat >main.js <<'JS'
const run = (name, filename) => require('vm').runInThisContext(
    `(function ${name}(o) { return o.x; })`, {filename, lineOffset: 4})({x: 1});
run('a', process.env.CUSTOMER);
run('b', `${__dirname}/${process.env.CUSTOMER}/page.js`);
run('c', 'my page.js');
run('d', require('path').join(__dirname, 'pages', 'page.js'));
JS
    CUSTOMER=ann@example.com profrecord -o out.prof -- node main.js
    expect_not_in out.prof ann@
    names out.prof >listed
    for name in '<script>:a' '<script>:b' 'my page.js:c' pages/page.js:d; do
        expect_in listed "$name 5"
    done
}

test_the_shapes_that_node_starts_with_have_their_names_in_every_process() {
    cat >main.js <<'JS'
function sizes(list, bytes) { return list.length + bytes[0] + process.pid + Buffer.poolSize; }
for (let i = 0; i < 999; i++) sizes([1.5], Buffer.from('a'));
JS
    expect_status 0 profrecord -o out.prof -- sh -c 'node main.js && node main.js'
    expect_equal "$(cat stderr)" ''
    profdump out.prof >listed
    expect_in listed 'shapes: Array[packed double] 2'
    expect_in listed '[uint8] 2'
    expect_in listed 'shapes: process(dictionary) 2'
    expect_not_in listed '(built-in)'
    expect_not_in listed '{...'
}

test_a_script_that_is_loaded_before_the_recorders_has_its_shapes() {
    echo 'globalThis.Early = class { static limit = 3; };' >early.cjs
    echo 'let sum = 0; for (let i = 0; i < 999; i++) sum += Early.limit;' >main.js
    # shellcheck disable=SC2016 # the inner shell expands it
    profrecord -o out.prof -- sh -c 'NODE_OPTIONS="--require ./early.cjs $NODE_OPTIONS" node main.js'
    profdump out.prof >listed
    expect_in listed 'Early{length,name,prototype,[?],limit}'
}
