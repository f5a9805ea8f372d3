# Prints one side of a diff with `count` findings: awk -v layout=L -v count=N -v is_new=0|1
# The layouts: "branches" in as many methods; "types", which are calls and casts in as many methods
# that all get the same new types, whose methods heat up; "method", with all of those in one method.
# A layout that starts with "costed_" has cost data.

function branch(at) {
    printf "  - {kind: branch, index: %d, op: ifeq, count: 90000, taken: %d}\n", at, is_new ? 60000 : 9000
}

function typed(at, op) {
    printf "  - {kind: type, index: %d, op: '%s', count: 90000, types: [%s]}\n", at, op,
        is_new ? "{name: A, count: 30000}, {name: B, count: 30000}, {name: C, count: 30000}" : "{name: A, count: 90000}"
    if (is_costed && is_new && op ~ /^invoke/) calls[++call_count] = at
}

function site(number, at) {
    if (layout ~ /branches/ || (layout ~ /method/ && number % 3 == 2)) branch(at)
    else typed(at, number % 2 ? "checkcast I" : "invokeinterface I.f" number)
}

function open_method(name, invocations) {
    printf "- name: '%s'\n  invocations: %d\n", name, invocations
}

function close_method(bytecodes) {
    if (!is_costed) return
    printf "  sections:\n  - {tag: cost, key: bytecodes, count: %d}\n", bytecodes
    for (; call_count; call_count--)
        printf "  - {tag: cost, key: itable, index: %d, count: 90000}\n  - {tag: dispatch, key: table, index: %d, count: 90000}\n",
            calls[call_count], calls[call_count]
}

BEGIN {
    is_costed = layout ~ /^costed_/
    print "profile: 2\nfamily: jvm"
    if (is_costed) print "producer: {records: [arrival, callers, cost, counts, dispatch]}"
    print "methods:"
    for (number = 0; number < count; number++) {
        is_alone = layout !~ /method/
        if (is_alone || number == 0) {
            open_method("com.example.Class" number ".run(int)void", 90000)
            print "  sites:"
        }
        site(number, is_alone ? 1 : 3 * number)
        if (is_alone || number == count - 1) close_method(900000)
    }
    for (number = 0; layout !~ /branches/ && number < count; number += 2) {
        open_method("B.f" number "()void", is_new ? 30000 : 300)
        close_method(is_new ? 300000 : 3000)
    }
}
