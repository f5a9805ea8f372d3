# shellcheck shell=bash
# What must never pass, on real VMs.

commit() {
    git add -A
    git -c user.name=t -c user.email=t@example.invalid commit -qm "$1"
}

# two_loops FIRST SECOND: a program whose two functions loop that often.
two_loops() {
    cat >app.js <<JS
function first(s) { for (let i = 0; i < $1; i++) s = (s * 31 + 7) % 1009; return s; }
function second(s) { for (let i = 0; i < $2; i++) s = (s * 17 + 3) % 2003; return s; }
let sum = 0;
for (let i = 0; i < 2000; i++) sum += first(i) + second(i);
JS
}

test_slack_from_a_gain_that_nobody_blessed_hides_nothing() {
    git init -q .
    printf 'stdout\nstderr\n' >.gitignore
    two_loops 2000 1000
    proftest --init -- node app.js >/dev/null
    echo 'time: 0' >>proftest.yaml # these changes are too small for a clock under load
    commit first
    two_loops 1000 1000
    expect_status 0 proftest
    expect_in stdout 'a bless would lock it in'
    commit faster
    # A part rises, and then the very function that fell.
    for loops in '1000 1500' '1500 1000'; do
        two_loops "${loops% *}" "${loops#* }"
        expect_status 1 proftest
        expect_in stdout 'judged against the commit before this change'
    done
    two_loops 1000 1500
    rm -rf .git
    expect_status 2 proftest --junit junit.xml
    expect_in stdout 'only because others fell'
    expect_in junit.xml 'errors="1"'
    expect_status 0 proftest --bless
    expect_status 0 proftest
}

test_a_worker_that_dies_early_is_no_gain() {
    cat >app.js <<'JS'
function handle(s) { for (let i = 0; i < 100; i++) s = (s * 31 + 7) % 1009; return s; }
function work(i) { return handle(i); }
function serve() { for (let i = 0; i < 20000; i++) work(i); }
process.on('uncaughtException', () => {});
setImmediate(() => serve());
JS
    profrecord -o old.prof -- node app.js
    sed -i 's/i < 100;/i < 150;/; s/return handle/if (i == 10000) throw 0; return handle/' app.js
    profrecord -o new.prof -- node app.js
    expect_status 2 profdiff --format json old.prof new.prof
    expect_equal "$(jq -r .verdict stdout)" unjudged
    expect_in stdout 'the run did less work'
}

test_init_says_that_a_child_is_not_recorded_and_the_suite_does_not_pass() {
    two_loops 100 100
    echo "require('child_process').execFileSync(process.execPath, ['-e', 'setTimeout(() => {}, 500)'], {env: {}});" >>app.js
    expect_status 0 proftest --init -- node app.js
    expect_in stdout 'not recorded'
    expect_status 2 proftest
    echo '  skip_bad: true' >>proftest.yaml
    expect_status 0 proftest
}

test_slack_is_found_where_a_gain_and_a_slowdown_have_one_caller() {
    git init -q .
    printf 'stdout\nstderr\n' >.gitignore
    cat >app.js <<'JS'
function price(s) { for (let i = 0; i < 1000; i++) s = (s * 31 + 7) % 1009; return s; }
function audit(s) { for (let i = 0; i < 1000; i++) s = (s * 17 + 3) % 2003; return s; }
function handle(i) { return price(i) + price(i + 1); }
for (let i = 0; i < 2000; i++) handle(i);
JS
    proftest --init -- node app.js >/dev/null
    echo 'time: 0' >>proftest.yaml
    commit first
    sed -i 's/ + price(i + 1)//' app.js
    commit faster
    sed -i 's/return price(i)/& + audit(i)/' app.js
    expect_status 1 proftest
    expect_in stdout 'judged against the commit before this change'
}

test_a_callback_that_an_edit_calls_less_is_a_gain() {
    cat >app.js <<'JS'
const rows = Array.from({length: 500}, (_, i) => (i * 7919) % 1009);
function rank(n) { for (let i = 0; i < 200; i++) n = (n * 31 + 7) % 1009; return n; }
function byRank(a, b) { return rank(a) - rank(b); }
function report() { let sum = 0; for (let i = 0; i < 40; i++) sum += rows.slice().sort(byRank)[i]; return sum; }
report();
JS
    profrecord -o old.prof -- node app.js
    sed -i 's/let sum = 0;/& const all = rows.slice().sort(byRank);/; s/rows.slice().sort(byRank)\[i\]/all[i]/' app.js
    profrecord -o new.prof -- node app.js
    expect_status 0 profdiff old.prof new.prof
    expect_in stdout 'a gain beyond'
}

test_fewer_calls_of_equals_after_a_better_hash_are_a_gain() {
    for side in 'old:id & 63' new:id; do
        cat >Key.java <<JAVA
public class Key {
    final int id;
    Key(int id) { this.id = id; }
    public int hashCode() { return 1 + (${side#*:}); }
    public boolean equals(Object other) { return other instanceof Key && ((Key) other).id == id; }
    public static void main(String[] args) {
        java.util.Set<Key> keys = new java.util.HashSet<>();
        for (int i = 0; i < 90000; i++) keys.add(new Key(i % 400));
    }
}
JAVA
        javac Key.java
        profrecord -o "${side%:*}.prof" --include 'Key*' java Key
    done
    expect_status 0 profdiff old.prof new.prof
    expect_not_in stdout 'did less work'
}

test_cost_that_moves_into_an_accepted_method_is_no_credit() {
    cat >app.js <<'JS'
function price(s) { for (let i = 0; i < 1000; i++) s = (s * 31 + 7) % 1009; return s; }
function ship(s) { for (let i = 0; i < 1000; i++) s = (s * 17 + 3) % 2003; return s; }
function handle(s) { return price(s); }
for (let i = 0; i < 2000; i++) handle(i) + ship(i);
JS
    printf 'accept:\n- {method: "*handle", kind: work, reason: planned}\n' >policy.yaml
    profrecord -o old.prof -- node app.js
    sed -i '/^function ship/s/1000/1500/; s/return price(s);/for (let i = 0; i < 1000; i++) s = (s * 31 + 7) % 1009; return s;/' app.js
    profrecord -o new.prof -- node app.js
    expect_status 1 profdiff --policy policy.yaml old.prof new.prof
}
