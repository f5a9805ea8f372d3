# Usage: awk [-v with_idle=1] -f iprof_to_llvm.awk FILE
# The counts of an .iprof, as profdump writes it, in llvm-profdata's text format. A method under one
# chain of callers is one function, named by that chain. Its calls and conditionals are counters,
# and its receivers are call targets. With with_idle, each listed method that has no such function
# gets one with a count of 0, as a function that never ran has in an instrumented build.
BEGIN { FS = "\""; MOST_TARGETS = 255 } # LLVM's limit for one site
/^"/ { section = $2 }

function read_list(items) {
    match($0, /:\[[-0-9,]*\]/)
    return split(substr($0, RSTART + 2, RLENGTH - 3), items, ",")
}

function add_targets(name, size, records,    first, last, i) {
    for (first = 1; first < size; first = last + 1) {
        last = first + 2 * MOST_TARGETS - 1
        if (last > size) last = size
        site_count[name]++
        sites[name] = sites[name] (last - first + 1) / 2 "\n"
        for (i = first; i < last; i += 2) sites[name] = sites[name] types[records[i]] ":" records[i + 1] "\n"
    }
}

/^\{"id"/ && section == "types" { types[++type_count] = $6 }
/^\{"id"/ && section == "methods" {
    size = read_list(ids)
    name = types[ids[1]] "." $6 "("
    for (i = 3; i <= size; i++) name = name (i > 3 ? "," : "") types[ids[i]]
    methods[++method_count] = name ")" types[ids[2]]
}
/^\{"ctx"/ {
    depth = split($4, frames, /[<:]/)
    name = methods[frames[1]]
    for (i = 3; i < depth; i += 2) name = name "<" methods[frames[i]] "@" frames[i + 1]
    if (!(name in counter_count)) {
        functions[++function_count] = name
        counter_count[name] = 0
    }
    size = read_list(records)
    stride = section ~ /^conditional/ ? 3 : section ~ /^(callCount|sampling)/ ? 1 : 0
    if (!stride) add_targets(name, size, records)
    for (i = stride; stride && i <= size; i += stride) {
        counter_count[name]++
        counters[name] = counters[name] records[i] "\n"
    }
}
END {
    for (i = 1; with_idle && i <= method_count; i++)
        if (!(methods[i] in counter_count)) functions[++function_count] = methods[i]
    for (i = 1; i <= function_count; i++) {
        name = functions[i]
        printf "%s\n1\n%s", name, (counter_count[name] ? counter_count[name] "\n" counters[name] : "1\n0\n")
        if (name in sites) printf "1\n0\n%d\n%s", site_count[name], sites[name]
        print ""
    }
}
