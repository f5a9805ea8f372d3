# shellcheck shell=bash

MORE_SHAPES='s/{km, rate: 7, extra}/{[extra]: true, km, rate: 7}/'

# trips [SED_SCRIPT]: examples/tolls.js, edited.
trips() {
    sed "${1:-}" "$ROOT/examples/tolls.js" >tolls.js
}

# hot FILE NAME [LINE...]: a script whose function NAME runs 1,000 times, and then the lines.
hot() {
    printf '%s\n' "function $2(o) { return o.x; }" "for (let i = 0; i < 1000; i++) $2({x: i});" "${@:3}" >"$1"
}

# calls PROFILE NAME
calls() {
    profdump --format json "$1" | jq --arg name "$2" '.methods[] | select(.name == $name) | .invocations'
}

test_more_shapes_fail_a_budget_in_every_report_and_name_both_lines() {
    trips
    expect_status 0 profrecord -o old.profb -- node tolls.js
    expect_equal "$(cat stdout stderr)" 'billed 1267000000 cents'
    profdump --budget 2% -o old.baseline old.profb
    trips "$MORE_SHAPES"
    profrecord -o new.prof -- node tolls.js
    expect_status 1 profdiff --budget 2% old.baseline new.prof
    expect_in stdout 'tolls.js:9: regression: access went megamorphic'
    expect_in stdout 'Object{permit,km,rate} is created in makeTrip, at tolls.js:5'
    for format in json markdown github html; do
        expect_status 1 profdiff --budget 2% --format $format old.baseline new.prof
        expect_in stdout 'access went megamorphic'
    done
    expect_status 0 profdiff --budget 2% new.prof old.profb
    expect_in stdout 'access became monomorphic'
    expect_status 0 profdump --costs 1 new.prof
    expect_in stdout 'tolls.js:9: megamorphic access'
    expect_status 0 profdump --explain toll new.prof
    expect_in stdout 'called 2,000,000 times a run from bill, at tolls.js:14'
}

test_a_recording_is_the_same_in_another_folder_and_merges_in_every_format() {
    trips "$MORE_SHAPES"
    profrecord -o a.prof -- node tolls.js
    mkdir 'other, place' && cp tolls.js 'other, place'
    (cd 'other, place' && profrecord -o ../b.prof -- "$(realpath "$(command -v node)")" "$PWD/tolls.js")
    expect_same <(grep -v 'key: "command"' a.prof) <(grep -v 'key: "command"' b.prof)
    for format in profb json baseline; do profdump --format $format -o a.$format a.prof; done
    profmerge -o text.prof a.prof a.json
    profmerge -o packed.prof a.profb a.profb
    expect_same text.prof packed.prof
    expect_equal "$(calls packed.prof tolls.js:toll)" 4000000
    profdump a.profb >streamed.baseline
    expect_same streamed.baseline a.baseline
    expect_status 0 profdiff --all a.baseline packed.prof
    expect_in stdout '0 regressions, 0 changes, 0 improvements'
}

test_another_order_and_a_delete_are_explained() {
    trips
    profrecord -o old.prof -- node tolls.js
    trips 's/return {km, rate: 7, extra}/return km % 2 ? {km, rate: 7, extra} : {rate: 7, km, extra}/'
    profrecord -o new.prof -- node tolls.js
    expect_status 1 profdiff old.prof new.prof
    expect_in stdout 'access went polymorphic'
    expect_in stdout 'has the same properties in another order (rate before km)'
    trips 's/return {km, rate: 7, extra}/const t = {extra, km, rate: 7};\ndelete t.extra; return t/'
    profrecord -o new.prof -- node tolls.js
    expect_status 1 profdiff old.prof new.prof
    expect_in stdout 'tolls.js:10: regression: object became a dictionary'
    expect_in stdout 'Object(dictionary) is created in makeTrip, at tolls.js:6'
}

test_a_deoptimization_has_its_reason_and_line() {
    trips
    profrecord -o old.prof -- node tolls.js 400
    trips 's/^console.log/bill([makeTrip(2 ** 30, "night")]);\n&/'
    profrecord -o new.prof -- node tolls.js 400
    expect_status 1 profdiff --fail-on regression old.prof new.prof
    expect_in stdout 'tolls.js:9: regression: new deoptimization'
    expect_in stdout 'new: overflow (1 time)'
    # It happens once, however long the program runs.
    expect_status 0 profdiff old.prof new.prof
    expect_not_in stdout 'regression: new deoptimization'
}

# looping NAME KINDS BODY: NAME.prof, of a function with that body over points of so many shapes.
looping() {
    cat >loop.js <<JS
const points = Array.from({length: 1000}, (_, i) => ({['k' + i % $2]: 0, x: i}));
const bare = Object.create(null); bare[0] = 1;
const sparse = {9000000: 1, 0: 1}, dense = {0: 1}, named = {9000000: 1, x: 1}, key = 'x';
let sum = 0;
function add(point) { sum += point.x; }
function total() { $3 }
const tools = {add};
for (let i = 0; i < 500; i++) total();
JS
    profrecord -o "$1.prof" -- node loop.js
}

test_a_loop_costs_the_same_however_it_is_spelled() {
    local body
    looping indexed 6 'for (let i = 0; i < points.length; i++) sum += points[i].x;'
    for body in 'for (const point of points) sum += point.x;' 'for (const {x} of points) sum += x;' \
        'points.forEach(point => { sum += point.x; });' 'points.forEach(add);' \
        'points.forEach(function each({x}) { sum += x; });' 'points.forEach(tools.add);'; do
        looping other 6 "$body"
        expect_status 0 profdiff indexed.prof other.prof
        expect_status 0 profdiff other.prof indexed.prof
    done
}

test_a_function_costs_the_same_however_it_is_spelled() {
    cat >spellings.js <<'END'
function build(n) { return n * 2 + 1; }
const pairs = [
    [p => `a${p.x}b${p.y}`, p => 'a' + p.x + 'b' + p.y],
    [p => p.x * p.x + p.y, ({x, y}) => x * x + y],
    [p => { if (p.x > 0) { if (p.y > 0) return 1; } }, p => !(p.x > 0 && p.y > 0) ? undefined : 1],
    [p => p.none?.slice(1).length, p => p.none && p.none.slice(1).length],
    [(p, n = p.x * p.y) => n, (p, n) => n],
    [p => p.kept ??= p.x * p.y, p => p.kept || (p.kept = p.x * p.y)],
    [(p, n, m = build(n * n)) => m, (p, n) => build(n * n)],
    [p => { p.x += 1; return {p}; }, p => { p.x = p.x + 1; return {p: p}; }],
    [(p, n) => { switch (n) { case 0: return 1; case 1: return 2; } }, (p, n) => n === 0 ? 1 : n === 1 ? 2 : 3],
];
for (const pair of pairs) for (const run of pair) for (let i = 0, p = {x: 1, y: 2}; i < 100000; i++) run(p, 1);
END
    profrecord -o run.prof -- node spellings.js
    expect_equal "$(profdump --format json run.prof | jq -r '[.methods[] | select(.name | contains("<anonymous>")) |
        [.line, ([.. | objects | select(.key == "operations" or .key == "implied_operations") | .count] | (add // 0) / 100000 | round)]] |
        sort | map(.[1]) | join(" ")')" '5 5 4 4 4 4 1 1 0 0 1 1 1 1 4 4 2 2'
}

test_a_script_that_cannot_be_parsed_leaves_a_change_unjudged() {
    hot main.js inMain 'require("./odd.js");'
    hot odd.js inOdd '%IsSmi(1);'
    expect_status 0 profrecord -o old.prof -- node --allow-natives-syntax main.js
    expect_in stderr "odd.js has no counts: node's own parser cannot read it"
    sed -i 's/1000/9000/' main.js
    profrecord -o new.prof -- node --allow-natives-syntax main.js
    expect_status 2 profdiff old.prof new.prof
    expect_in stdout "whose syntax node's own parser cannot read"
    expect_status 2 profdiff new.prof old.prof
}

test_a_package_that_cannot_be_parsed_is_a_gap_only_if_it_ran_enough_to_matter() {
    mkdir node_modules
    echo 'for (let i = 0; i < process.argv[2]; i++) %IsSmi(i);' >node_modules/odd.js
    hot main.js inMain 'require("odd");'
    sed -i 's/1000/100000/' main.js
    profrecord -o little.prof -- node --allow-natives-syntax main.js 1
    expect_status 0 profdiff --budget 2% little.prof little.prof
    expect_equal "$(profdump little.prof | grep -c unparsed)" 0
    profrecord -o much.prof -- node --allow-natives-syntax main.js 10000
    expect_equal "$(profdump much.prof | grep -c unparsed)" 1
}

test_a_run_with_no_script_that_can_be_parsed_names_that_cause() {
    echo '%IsSmi(1);' >bare.js
    expect_status 2 profrecord -o run.prof -- node --allow-natives-syntax bare.js
    expect_in stderr "left no profile: node's own parser cannot read"
    hot odd.js inOdd '%IsSmi(1);'
    profrecord -o run.prof -- node --allow-natives-syntax odd.js
    expect_status 2 profdiff --budget 2% run.prof run.prof
    expect_in stderr "no cost, since node's own parser cannot read"
    expect_status 2 profdump --costs 1 run.prof
    expect_in stderr "no cost, since node's own parser cannot read"
}

test_code_that_is_kept_after_a_loop_fails_only_once() {
    echo 'function sum() { let s = 0; for (let i = 0; i < 200000; i++) s += Math.sqrt(i); return s.toFixed(1); }
        for (let i = 0; i < 20; i++) sum();' >sum.js
    profrecord -o run.prof -- node sum.js
    expect_equal "$(profdump --format json run.prof |
        jq '[.. | objects | select(.kind == "deoptimization") | .count] | max | . >= 1 and . <= 4')" true
}

test_an_access_in_a_loops_head_counts_on_every_turn() {
    looping old 1 'for (const {x} of points) sum += x;'
    looping new 6 'for (const {x} of points) sum += x;'
    expect_status 1 profdiff old.prof new.prof
    expect_in stdout 'loop.js:6: regression: access went megamorphic'
}

test_only_an_access_by_index_follows_the_kind_of_elements() {
    looping dense 1 'for (let i = 0; i < 1000; i++) sum += dense[i & 0];'
    looping sparse 1 'for (let i = 0; i < 1000; i++) sum += sparse[i & 0];'
    looping named 1 'for (let i = 0; i < 1000; i++) sum += named[key] & 1;'
    expect_status 1 profdiff dense.prof sparse.prof
    expect_status 0 profdiff dense.prof named.prof
    looping bare 1 'for (let i = 0; i < 1000; i++) sum += bare[i & 0];'
    expect_status 0 profdiff dense.prof bare.prof
}

test_the_programs_own_names_are_not_taken_for_built_in_ones() {
    local body='const box = {MAP(f) { return f(1); }}, TEST = [add][0];
        for (const point of points) TEST(point, box.MAP(n => n + 1));'
    looping plain 1 "$body"
    body=${body//MAP/map}
    looping renamed 1 "${body//TEST/test}"
    expect_status 0 profdiff plain.prof renamed.prof
}

test_advice_fits_strings_and_arrays() {
    local kinds advice
    for kinds in "['a', 'b'.repeat(9) + process.pid + 'c'.repeat(9), '\\u0100']|two-byte strings" \
        '[[1], [1.5], [{}]]|one kind of element' '[{length: 1}, {a: 1, length: 1}]|the same properties' \
        '[[1], "a"]|different types' '[{__proto__: null, length: 1}]|keep that set'; do
        advice=${kinds#*|}
        echo "const all = ${kinds%|*}; function size(item) { return item.length; }
            for (let i = 0; i < 9000; i++) size(all[i % all.length]);" >sizes.js
        profrecord -o run.prof -- node sizes.js
        expect_status 0 profdump --costs 1 run.prof
        expect_in stdout "$advice"
    done
}

test_a_swap_with_a_built_in_function_is_not_judged_on_counts() {
    looping own 1 'for (const point of points) sum += {x: point.x, y: point.x + 1}.x;'
    looping built-in 1 'for (const point of points) sum += points.indexOf(point);'
    profdump --budget 2% -o own.baseline own.prof
    expect_status 2 profdiff own.baseline built-in.prof
    expect_in stdout "the new side uses includes or indexOf 500,000 more times"
    expect_status 2 profdiff built-in.prof own.prof
    expect_in stdout "the old side uses includes or indexOf 500,000 more times"
}

test_children_workers_and_modules_are_one_run() {
    hot child.js inChild 'process.send("done", () => process.disconnect());'
    hot worker.js inWorker
    hot shell.js inShell
    hot module.mjs inModule 'export {};'
    hot main.js inMain "const {fork, execSync} = require('child_process');
        const {Worker} = require('worker_threads');
        fork('child.js').on('message', text => console.log(text));
        new Worker('./worker.js', {execArgv: process.execArgv}).on('exit', () => new Worker('./worker.js', {env: {A: 'b'}}));
        execSync('node shell.js');
        import('./module.mjs');
        console.log(JSON.stringify(process.execArgv), process.env.NODE_OPTIONS.includes('--no-warnings'));"
    NODE_OPTIONS=--no-warnings expect_status 0 profrecord -o out.prof -- sh -c 'node main.js'
    expect_equal "$(cat stdout stderr)" $'[] true\ndone'
    for name in main.js:inMain child.js:inChild shell.js:inShell module.mjs:inModule; do
        expect_equal "$name $(calls out.prof $name)" "$name 1000"
    done
    expect_equal "$(calls out.prof worker.js:inWorker)" 2000
    expect_in out.prof 'runs: 1'
    expect_equal "$(echo ./*.log)" './*.log'
}

test_libraries_are_left_out_unless_included() {
    mkdir -p node_modules/lib
    hot node_modules/lib/index.js inLibrary '//# sourceMappingURL=not-shipped.map'
    hot main.js inMain 'require("lib");'
    expect_status 0 profrecord -o out.prof -- node main.js
    expect_equal "$(cat stderr)" ''
    expect_not_in out.prof 'name: "node'
    profrecord -o out.prof --include 'node_modules/lib/*' -- node main.js
    expect_equal "$(calls out.prof node_modules/lib/index.js:inLibrary)" 1000
    expect_status 2 profrecord -o out.prof -- node node_modules/lib
    expect_in stderr 'unless --include names them'
}

test_typescript_gets_its_own_lines() {
    mkdir src
    { printf 'interface Trip {\n    km: number;\n}\n' && cat "$ROOT/examples/tolls.js"; } >tolls.in
    sed -i 's/toll(trip)/toll(trip: Trip \& {rate: number})/; s/process.argv\[2\]/400/' tolls.in
    for maps in --sourceMap --inlineSourceMap; do
        sed "$MORE_SHAPES" tolls.in >src/tolls.ts
        tsc $maps --lib es2020,dom --skipLibCheck --target es2020 --outDir out src/tolls.ts
        profrecord -o out.prof -- node out/tolls.js
        expect_status 0 profdump --costs 1 out.prof
        expect_in stdout 'src/tolls.ts:12: megamorphic access'
        expect_in stdout '12 | return trip.km * trip.rate;'
    done
}

test_a_users_own_log_loads_and_a_damaged_one_has_its_place() {
    local flags=(--log-ic --log-code --log-deopt --log-maps --no-logfile-per-isolate)
    trips
    node "${flags[@]}" --logfile=old.log tolls.js 400 >/dev/null
    trips "$MORE_SHAPES"
    node "${flags[@]}" --logfile=v8.log tolls.js 400 >/dev/null
    expect_status 1 profdiff old.log v8.log
    expect_in stdout 'tolls.js:9: regression: access went megamorphic'
    expect_status 2 profdiff --budget 2% old.log v8.log
    profdump v8.log >clean
    sed 's/$/\r/' v8.log | profdump - >crlf
    expect_same clean crlf
    head -c -3 v8.log >cut.log
    expect_status 2 profdump cut.log
    expect_in stderr "cut.log:$(wc -l <v8.log):"
    sed '900s/.*/LoadIC,0x1,2,3,4,0,?,0x1,x,,/' v8.log >damaged.log
    expect_status 2 profdump damaged.log
    expect_in stderr 'damaged.log:900:'
}

test_a_server_that_is_stopped_leaves_its_profile_and_a_killed_one_an_error() {
    hot server.js serve 'setImmediate(console.log, process.pid); setInterval(() => {}, 1000);'
    profrecord -o out.prof -- sh -c 'node server.js; true' >ready &
    wait_until test -s ready
    kill -TERM $!
    wait $!
    expect_equal "$(calls out.prof server.js:serve)" 1000
    cp out.prof kept.prof
    hot killed.js serve 'process.kill(process.pid, 0); require("child_process").execSync("kill -9 " + process.pid);'
    expect_status 2 profrecord -o out.prof -- sh -c 'node killed.js; true'
    expect_in stderr 'left no counts: it was killed'
    expect_same out.prof kept.prof
    expect_status 2 profrecord -o out.prof -- node -e 'process.exit(3)'
    expect_in stderr 'exit status 3'
}

test_a_command_with_node_and_a_jvm_gets_a_choice() {
    hot main.js inMain
    local command=(sh -c "node main.js && java -cp '$ROOT/build/examples' Tolls")
    expect_status 0 profrecord -o out.prof -- "${command[@]}"
    expect_in stderr 'choose with --family jvm or --family v8'
    expect_in out.prof 'family: jvm'
    expect_status 0 profrecord -o out.prof --family v8 -- "${command[@]}"
    expect_equal "$(cat stderr) $(calls out.prof main.js:inMain)" ' 1000'
    expect_status 2 profrecord -o out.prof --family chakra -- true
    expect_in stderr 'use jvm or v8'
}

test_a_suite_from_init_to_a_failing_commit() {
    trips
    git init -q . && git config user.name test && git config user.email test@example.invalid
    expect_status 0 proftest --init -- node tolls.js
    echo 'time: 0' >>proftest.yaml
    git add tolls.js proftest.yaml baselines && git commit -qm first
    trips 's|^function toll|// Shifted.\n\n&|; s/toll(/price(/g'
    expect_status 0 proftest
    trips "$MORE_SHAPES"
    expect_status 1 proftest
    expect_in stdout 'tolls.js:9: regression: access went megamorphic'
    expect_status 1 proftest --against HEAD
    expect_in stdout 'tolls.js:9: regression: access went megamorphic'
    printf '%s\n' 'tests:' '- name: main' '  record: [node, tolls.js]' '  baseline: none' \
        '  expect: [{method: "*:toll", op: "load km", is: monomorphic}]' >proftest.yaml
    expect_status 1 proftest
    expect_in stdout 'Megamorphic'
    trips
    expect_status 0 proftest
}

test_a_busy_child_ends_on_a_signal_and_leaves_its_counts() {
    # It exits by itself in the end, so that a signal that waited for the loop does not count.
    hot busy.js inBusy 'console.log("busy"); for (const end = Date.now() + 120000; Date.now() < end;); process.exit(1);'
    hot main.js inMain 'const child = require("child_process").spawn(process.execPath, ["busy.js"]);
        child.stdout.on("data", () => child.kill());
        child.on("exit", (status, signal) => console.log(status, signal));'
    expect_status 0 profrecord -o out.prof -- node main.js
    expect_equal "$(cat stdout) $(calls out.prof busy.js:inBusy)" 'null SIGTERM 1000'
}

test_a_child_that_node_kills_leaves_the_counts_of_all_its_threads() {
    hot main.js inMain 'const {Worker, isMainThread, parentPort} = require("worker_threads");
        if (!isMainThread) for (parentPort.postMessage(0);;);
        else if (process.send) new Worker(__filename).on("message", () => process.send(0));
        else require("child_process").fork(__filename).on("message", function() { this.kill("SIGKILL"); })
            .on("exit", (status, signal) => console.log(status, signal));'
    expect_status 0 profrecord -o out.prof -- node main.js
    expect_equal "$(cat stdout) $(calls out.prof main.js:inMain)" 'null SIGKILL 3000'
}

test_a_signal_to_the_group_arrives_once_and_a_listener_may_raise_it_again() {
    # A signal that the recorder passes on would arrive before the later one that it does pass on.
    hot main.js inMain 'process.on("SIGHUP", () => console.log("heard"));
        process.once("SIGTERM", () => { process.kill(process.pid); console.log("survived"); });
        setInterval(() => {}, 1000); console.log("ready");'
    setsid profrecord -o out.prof -- node main.js >said &
    wait_until test -s said
    kill -STOP $!
    kill -HUP -- -$!
    wait_until grep -q heard said
    kill -TERM $!
    kill -CONT $!
    wait $!
    expect_equal "$(cat said) $(calls out.prof main.js:inMain)" $'ready\nheard 1000'
}

test_a_node_by_its_path_keeps_its_descriptors_its_id_and_the_options_in_a_file() {
    echo NODE_OPTIONS=--no-deprecation >options.env
    hot main.js inMain 'require("v8").takeCoverage(); require("v8").stopCoverage(); inMain({x: 1});
        require("fs").writeSync(3, process.pid + " " + process.noDeprecation);'
    # shellcheck disable=SC2016 # for the inner shell
    profrecord -o out.prof -- sh -c 'echo $$ >id; exec "$0" --env-file=options.env main.js 3>said' "$(command -v node)"
    expect_equal "$(cat said) $(calls out.prof main.js:inMain)" "$(cat id) true 1001"
}

test_a_program_that_takes_its_own_coverage_or_limits_its_permissions_is_refused() {
    hot main.js inMain 'const session = new (require("inspector").Session)(); session.connect(); session.post("Profiler.enable");'
    expect_status 2 profrecord -o out.prof -- node main.js
    expect_in stderr "by the inspector's Profiler"
    expect_status 2 profrecord -o out.prof -- env NODE_V8_COVERAGE=own node -e 0
    expect_in stderr 'by NODE_V8_COVERAGE'
    expect_status 2 profrecord -o out.prof -- node --permission -e 0
    expect_in stderr 'permission model'
}

test_shapes_from_a_package_or_another_context_are_named_without_details() {
    mkdir -p node_modules/lib
    echo 'class Made { constructor() { this.a = 1; this[Symbol.for("s")] = 2; this.x = 3; } }
        exports.all = [new Made(), {first: 1, x: 2}, {gone: 1, x: 2}]; delete exports.all[2].gone;' >node_modules/lib/index.js
    # As jest does it.
    echo '({"Object.<anonymous>": function(all) { function read(o) { return o.x; }
        for (let i = 0; i < 999; i++) read(i % 4 == 3 ? {own: 1, x: 2} : all[i % 4]); }})' >inner.js
    echo 'const vm = require("vm"), {all} = require("lib"), source = require("fs").readFileSync("inner.js", "utf8");
        Object.values(vm.runInContext(source, vm.createContext(), {filename: __dirname + "/inner.js"}))[0](all);' >main.js
    profrecord -o out.prof -- node main.js
    expect_status 0 profdump --include inner.js:read out.prof
    expect_in stdout 'shapes: Made{a,[s],x} 1 | Object(dictionary) 1 | Object{first,x} 1 | Object{own,x} 1'
}

test_another_release_of_node_is_no_regression_in_unedited_code() {
    trips
    profrecord -o old.prof -- node tolls.js 400
    trips "$MORE_SHAPES"
    profrecord -o new.prof -- node tolls.js 400
    sed -i 's/"V8 [0-9]*/"V8 99/' new.prof
    expect_status 0 profdiff --budget 2% old.prof new.prof
    expect_in stdout 'The sides ran on different VMs'
    expect_not_in stdout 'tolls.js:9: regression'
}

test_keys_that_are_data_are_never_stored() {
    cat >app.js <<'END'
const secret = process.env.SECRET;
const Made = new Function(`return class ${secret} { constructor() { this.größe = 1; } }`)();
const dropped = new Made();
dropped.other = 2;
delete dropped.größe;
const tables = [
    {[secret]: 1, größe: 1, 'content-type': 1},
    JSON.parse(`{"größe": 1, "${secret}@example.invalid": 2}`),
    {größe: 1, [Symbol(secret)]: 1, [Symbol.iterator]: 1},
    new Made(),
    dropped,
];
function size(table) { return table.größe; }
for (let i = 0; i < 5000; i++) size(tables[i % tables.length]);
END
    SECRET=madeUpToken51 profrecord -o run.prof -- node app.js
    SECRET=madeUpToken51 node --log-ic --log-code --log-maps --no-logfile-per-isolate app.js
    profdump -o run.baseline run.prof
    profdump -o log.baseline v8.log
    expect_equal "$(grep -il madeUpToken run.prof run.baseline log.baseline || true)" ''
    for shape in 'Object{?,größe,content-type}' 'Object{größe,?}' '[?],[Symbol.iterator]}' '?(dictionary)'; do
        expect_in run.baseline "$shape"
    done
    expect_in log.baseline 'Object{größe,?}'
}

test_children_keep_their_descriptors_and_draw_their_own_numbers() {
    # shellcheck disable=SC2016 # JavaScript's templates
    hot main.js inMain 'const say = () => require("fs").writeSync(3, `${process.pid} ${Math.random()}`);
        if (process.argv[2]) say();
        else for (let i = 0; i < 2; i++) {
            const child = require("child_process").spawnSync(process.execPath, [__filename, "child"], {stdio: [0, 1, 2, "pipe"]});
            const [id, number] = `${child.output[3]}`.split(" ");
            console.log(+id === child.pid ? number : "another process");
            console.log(Math.random());
        }'
    expect_status 0 profrecord -o out.prof -- node main.js
    expect_equal "$(sort -u stdout | grep -c '^0\.')" 4
    expect_equal "$(calls out.prof main.js:inMain)" 3000
}

test_init_takes_its_steps_from_package_json_and_can_skip_a_killed_child() {
    mkdir bin && printf '#!/bin/sh\ncp main.js built.js\n' >bin/pnpm && chmod +x bin/pnpm
    echo '{"build": 1, "files": ["a"], "scripts": {"test": "node built.js", "build": "cp main.js built.js"}}' >package.json
    touch pnpm-lock.yaml
    hot main.js inMain 'for (let i = 0; i < 50000; i++) inMain({x: i});
        const {execSync, spawnSync} = require("child_process");
        if (process.argv[2]) execSync("kill -9 " + process.pid); else spawnSync("node", [__filename, "child"]);'
    PATH=$PWD/bin:$PATH expect_status 0 proftest --skip-bad --init -- node built.js
    expect_in proftest.yaml 'install: [pnpm, install, --frozen-lockfile]'
    expect_in proftest.yaml 'build: [pnpm, run, build]'
    expect_in proftest.yaml 'skip_bad: true'
}

test_a_parser_that_ends_while_it_waits_between_runs_loses_no_script() {
    hot first.js inFirst
    hot second.js inSecond
    cat >run.sh <<'END'
[ -e ran ] || { touch ran && exec node first.js; }
for child in $(grep -ls "^PPid:.$PPID\$" /proc/[0-9]*/status | cut -d/ -f3); do
    if grep -qsa expose-internals "/proc/$child/cmdline"; then kill "$child" && touch ended; fi
done
exec node second.js
END
    expect_status 0 profrecord --runs 2 -o run.prof -- sh run.sh
    [ -e ended ]
    expect_equal "$(cat stderr)" ''
    expect_equal "$(calls run.prof first.js:inFirst) $(calls run.prof second.js:inSecond)" '1000 1000'
}
