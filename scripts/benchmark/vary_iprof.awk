# Usage: awk -v seed=N -f vary_iprof.awk FILE
# Another run of the same program: each count grows by up to 5%. FILE is an .iprof as profdump
# writes it, with one entry on each line.
BEGIN { srand(seed) }
/^"[a-zA-Z]*Profiles"/ { stride = /^"conditional/ ? 3 : /^"(callCount|sampling)/ ? 1 : 2 }
!/^\{"ctx"/ { print; next }
{
    match($0, /\[[^]]*\]/)
    size = split(substr($0, RSTART + 1, RLENGTH - 2), records, ",")
    printf "%s", substr($0, 1, RSTART)
    for (i = 1; i <= size; i++)
        printf "%s%.0f", (i > 1 ? "," : ""), (i % stride ? records[i] : records[i] * (1 + rand() / 20))
    print substr($0, RSTART + RLENGTH - 1)
}
