# shellcheck shell=bash

# digest KEY ARGUMENT...: records, and prints the digests under that key with their counts.
digest() {
    local key=$1
    shift
    expect_status 0 profrecord -o out.prof "$@"
    grep -E "key: \"?$key\b" out.prof || fail "no digest of $key: $*"
}

expect_different() {
    [[ $1 && $2 && $1 != "$2" ]] || fail "got '$1' and '$2'"
}

# java_program FOLDER NUMBER: the number is in a class that runs too little to have a record.
java_program() {
    mkdir -p "$1"
    cat >"$1/Main.java" <<JAVA
import java.lang.reflect.Proxy;
public class Main {
    static int hot(int n) { return n % 3 == 0 ? 1 : 2; }
    public static void main(String[] args) {
        for (int i = 0; i < 5000; i++) hot(i);
        Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {Runnable.class},
                               (proxy, method, arguments) -> null);
        Cold.value();
    }
}
class Cold { static int value() { return $2; } }
JAVA
}

test_the_digest_of_classes_follows_their_bytes_alone() {
    java_program one 1
    java_program two 2
    javac one/Main.java
    javac two/Main.java
    (cd one && jar cf ../one.jar ./*.class)
    local first
    first=$(digest loaded --include 'Main*' java -cp one Main)
    expect_equal "$(digest loaded sh -c 'java -cp one.jar Main && java -cp one Main')" "$first"
    expect_different "$(digest loaded --include 'Main*' java -cp two Main)" "$first"
    expect_status 0 profrecord -o out.prof java -Xlog:disable -cp one Main
    expect_not_in out.prof 'key: loaded'
}

test_the_digest_sees_a_source_file_that_java_launches() {
    java_program one 1
    java_program two 1
    local first
    first=$(digest loaded java one/Main.java)
    expect_equal "$(digest loaded java two/Main.java)" "$first"
    java_program two 2
    expect_different "$(digest loaded java two/Main.java)" "$first"
}

node_program() {
    mkdir -p "$1/node_modules"
    echo 'exports.value = 1;' >"$1/node_modules/cold.js"
    echo 'export const value = 1;' >"$1/module.mjs"
    echo '{"value": 1}' >"$1/data.json"
    cat >"$1/main.js" <<'JS'
require('cold');
require('./data.json');
import('./module.mjs');
eval(`${process.pid}`);
const map = Buffer.from(__filename).toString('base64');
require('vm').runInThisContext(`1\n//# sourceMappingURL=data:application/json;base64,${map}`,
                               {filename: `${__dirname}/compiled.js`});
JS
}

test_the_digest_of_scripts_follows_their_sources_alone() {
    node_program one
    node_program 'other place'
    local first file
    first=$(digest loaded node one/main.js)
    expect_equal "$(digest loaded sh -c 'node other*/main.js && node one/main.js')" "$first"
    for file in node_modules/cold.js module.mjs data.json; do
        node_program one
        sed -i s/1/2/ "one/$file"
        expect_different "$(digest loaded node one/main.js)" "$first"
    done
}

test_the_digest_of_the_command_has_its_words_and_the_users_options() {
    echo 'Math.abs(1);' >main.js
    local first
    first=$(digest command node main.js a b)
    expect_equal "$(digest command --runs 2 node main.js a b)" "${first/count: 1/count: 2}"
    expect_different "$(digest command node main.js 'a b')" "$first"
    expect_different "$(NODE_OPTIONS=--no-warnings digest command node main.js a b)" "$first"
}

# gaps: prints the keys of out.prof's gaps, each with its count.
gaps() {
    profdump --format json out.prof |
        jq -r '[.sections[] | select(.tag == "gaps") | "\(.key) \(.count)"] | join(", ")'
}

# spawner CALL: a program that makes the call, with `node` for its own path.
spawner() {
    echo "const {spawnSync, execFileSync} = require('child_process'), node = process.execPath; $1" >main.js
}

test_a_short_child_with_its_own_environment_is_a_gap_in_every_run() {
    spawner "execFileSync(node, ['-e', '0'], {env: {}});"
    expect_status 0 profrecord -o out.prof --runs 2 node main.js
    expect_equal "$(gaps) $(grep -c 'is a node that is not recorded' stderr)" 'unrecorded 2 2'
    expect_status 0 profrecord -o out.prof --skip-bad node main.js
    expect_in stderr 'not recorded'
    expect_equal "$(gaps)" ''
}

test_a_vm_with_an_empty_environment_is_a_gap() {
    echo 'Math.abs(1);' >main.js
    # It waits for its input, which ends once the warning has come.
    # shellcheck disable=SC2094
    wait_until grep -qs 'not recorded' log | profrecord -o out.prof -- sh -c \
        "node main.js; env -i $(command -v node) -e 'process.stdin.resume()'" 2>log
    expect_equal "$(gaps)" 'unrecorded 1'
}

test_a_child_that_is_recorded_or_runs_nothing_is_no_gap() {
    spawner "spawnSync(node, ['--version'], {env: {}});
        spawnSync(node, ['-e', '0'], {env: {}, cwd: 'missing'});
        spawnSync('node', ['-e', '0'], {env: {PATH: process.env.PATH}});
        spawnSync(node, ['-e', '0']);"
    expect_status 0 profrecord -o out.prof -- sh -c \
        "node main.js; env -i $(command -v java) -version 2>/dev/null"
    expect_equal "$(gaps)$(cat stderr)" ''
}

test_a_process_in_the_middle_of_an_exec_is_no_gap() {
    echo 'Math.abs(1);' >main.js
    cp "$(command -v bash)" java
    # shellcheck disable=SC2016 # the script expands these
    echo '[ "$1" = 0 ] || exec ./java again $(($1 - 1))' >again
    expect_status 0 profrecord -o out.prof -- sh -c 'node main.js && ./java again 1000'
    expect_equal "$(gaps)$(cat stderr)" ''
}

test_both_vms_are_a_gap_unless_one_is_chosen_or_only_builds() {
    echo 'Math.abs(1);' >main.js
    java_program . 1
    expect_status 0 profrecord -o out.prof -- sh -c 'javac Main.java && node main.js'
    expect_in out.prof 'family: v8'
    expect_equal "$(gaps)" ''
    expect_status 0 profrecord -o out.prof --runs 2 -- sh -c 'java Main && node main.js'
    expect_equal "$(gaps)" 'other_vm 2'
    expect_status 0 profrecord -o out.prof --family jvm -- sh -c 'java Main && node main.js'
    expect_equal "$(gaps)" ''
    echo '{"scripts": {"test": "java Main"}}' >package.json
    expect_status 0 profrecord -o out.prof --compiler -- npm --no-update-notifier test
    expect_equal "$(gaps)" ''
}
