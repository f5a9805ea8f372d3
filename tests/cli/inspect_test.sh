# shellcheck shell=bash
# profdump --costs and --explain, and source lines wherever a build puts its classes.

# A program with one of each kind of cost, on a line that a comment names.
record_mill() {
    cat >Mill.java <<JAVA
public class Mill {
    interface Grain { int grind(); }
    static class Rye implements Grain { public int grind() { return 1; } }
    enum Oat implements Grain { ONLY; public int grind() { return 2; } }
    static Object kept;
    static int turn(Grain grain) { return grain.grind(); } // table
    static void sack() { kept = new int[4]; } // allocation
    static void jam() { throw new IllegalStateException(); } // exception
    static int sift(int x) { $(printf 'x = x * 31 + 7; %.0s' {1..60}) return x; } // large
    public static void main(String[] args) {
        Grain third = () -> 3; // lambda
        Grain[] grains = {new Rye(), Oat.ONLY, third}; // made
        for (int i = 0; i < 90000; i++) {
            sift(turn(grains[i % 3])); // caller
            sack();
            try { if (i % 100 == 0) jam(); } catch (IllegalStateException e) { kept = e; }
        }
    }
}
JAVA
    javac -d classes Mill.java
    profrecord -o mill.prof --include 'Mill*' -- java -cp classes Mill 2>/dev/null
}

line_of() { grep -n "// $1\$" Mill.java | cut -d: -f1; }

test_costs_have_lines_shares_and_fixes() {
    record_mill
    expect_status 0 profdump --costs 20 --format json mill.prof
    for cost in morphism:table allocation:allocation exception:exception inlining:large; do
        expect_equal "$(jq --arg kind "${cost%:*}" 'first(.costs[] | select(.kind == $kind)).line' stdout)" "$(line_of "${cost#*:}")"
    done
    expect_equal "$(jq -c '.costs | map(.impact) | [. == (sort | reverse), add < 1, .[0] > 0.1]' stdout)" '[true,true,true]'
    expect_equal "$(jq -r 'first(.costs[] | select(.kind == "morphism")).op' stdout)" "invokeinterface Mill\$Grain.grind"
    expect_equal "$(profdump --costs 2 --format json mill.prof | jq '.costs | length')" 2
    for format in text markdown html; do
        expect_status 0 profdump --costs 5 --format $format mill.prof
        expect_in stdout "Mill.java:$(line_of table)"
        expect_in stdout 'Give the hot type a call site of its own'
    done
    expect_status 0 profdump --top 3 mill.prof
    expect_in stdout "invokeinterface Mill\$Grain.grind, at Mill.java:$(line_of table)"
    expect_status 2 profdump --costs 5 --format yaml mill.prof
    expect_status 2 profdump --costs 5 "$ROOT/tests/fixtures/app.iprof"
    expect_in stderr 'no cost data'
}

test_explain_shows_source_callers_and_where_types_are_made() {
    record_mill
    expect_status 0 profdump --explain Mill.turn mill.prof
    expect_in stdout "$(line_of table) |     static int turn("
    expect_in stdout 'through a table'
    expect_in stdout "times a run from Mill.main, at Mill.java:$(line_of caller)"
    expect_in stdout "Mill\$Rye is created in Mill.main, at Mill.java:$(line_of made)"
    expect_in stdout "Mill\$Oat is used in Mill.main, at Mill.java:$(line_of made)"
    expect_in stdout "lambda\$main\$0 is created in Mill.main, at Mill.java:$(line_of lambda)"
    expect_status 2 profdump --explain Mill.missing mill.prof
    rm -r classes
    expect_status 0 profdump --explain '*.turn(*' mill.prof
    expect_in stdout 'through a table'
    expect_in stderr 'no class file was found'
}

test_top_leaves_out_native_images_profiler() {
    { branch_profile 5000 && branch_profile 5000 | sed '1,3d; s/a.B.f/com.oracle.svm.enterprise.profiling.c.e/'; } >run.prof
    expect_status 0 profdump --top 5 run.prof
    expect_in stdout a.B.f
    expect_not_in stdout com.oracle
}

test_a_finding_names_new_types_and_callers() {
    tolls old
    tolls new "$MORE_TARIFFS; s/^    static int toll(/    static int extra(Trip trip) { return toll(trip); }\n&/; s/+= toll(/+= extra(/"
    for side in old new; do profrecord -o $side.prof --include 'Tolls*' -- java -cp $side Tolls >/dev/null 2>&1; done
    expect_status 1 profdiff --source-path new --format json old.prof new.prof
    edited=$(grep -n 'new Flat()' new/Tolls.java | cut -d: -f1)
    expect_equal "$(jq -c '.changes[0].new_types | map([.type, .line]) | sort' stdout)" \
        "[[\"Tolls\$Commuter\",$edited],[\"Tolls\$Flat\",$edited]]"
    expect_equal "$(jq -r '.changes[0].new_callers[].method' stdout)" "Tolls.extra(Tolls\$Trip)int"
    expect_status 1 profdiff --source-path new old.prof new.prof
    expect_in stdout "$edited | "
}

# finds_toll LINE OPTION...: the call in Tolls.toll is found on that line, without a warning.
finds_toll() {
    expect_status 0 profdump --costs 1 --format json "${@:2}" run.prof
    expect_equal "$(jq '.costs[0].line' stdout) $(cat stderr)" "$1 "
}

record_tolls() {
    profrecord -o run.prof --include '*Tolls*' -- java "$@" >/dev/null 2>&1
}

test_lines_in_jars_of_every_shape() {
    tolls classes "$MORE_TARIFFS"
    rm classes/Tolls.java
    mkdir -p 'lib dir' boot/BOOT-INF/lib many
    jar -cf 'lib dir/tolls.jar' -C classes .
    printf 'Main-Class: Tolls\nClass-Path: %s lib%%20dir/tolls.jar start.jar\n' "$(printf 'x%.0s' {1..90}).jar" >manifest
    jar -cfm start.jar manifest
    record_tolls -jar start.jar
    finds_toll 27

    # shellcheck disable=SC2016 # the script expands it
    { printf '#!/bin/sh\nexec java -cp "$0" Tolls\n' && cat 'lib dir/tolls.jar'; } >script.jar
    finds_toll 27 --classpath script.jar
    cp 'lib dir/tolls.jar' boot/BOOT-INF/lib
    jar -cf0 inner.jar -C boot .
    finds_toll 27 --classpath inner.jar
    rm -r boot/BOOT-INF/lib
    cp -r classes boot/BOOT-INF/classes
    jar -cf boot.jar -C boot .
    finds_toll 27 --classpath boot.jar

    jar -cf empty.jar manifest
    for i in {1..500}; do cp empty.jar "many/$i.jar"; done
    cp 'lib dir/tolls.jar' many/z.jar
    (ulimit -n 256 && finds_toll 27 --classpath 'many/*')
    expect_status 0 profdump --costs 1 --classpath empty.jar run.prof
    expect_in stderr 'no class file was found'
}

test_lines_in_a_multi_release_jar_a_module_and_gradles_folders() {
    tolls src/main/java "$MORE_TARIFFS"
    tolls src/main/java11 "$MORE_TARIFFS; 1i //"
    mkdir -p jar/META-INF/versions/{11,63} build/classes/kotlin/main
    cp src/main/java/*.class jar
    cp src/main/java/*.class jar/META-INF/versions/63
    cp src/main/java11/*.class jar/META-INF/versions/11
    echo 'Multi-Release: true' >manifest
    jar -cfM multi.jar -C jar . 2>/dev/null
    record_tolls -cp src/main/java11 Tolls
    finds_toll 28 --classpath multi.jar
    expect_equal "$(jq -r '.costs[0].file' stdout)" src/main/java11/Tolls.java
    mv src/main/java11/*.class build/classes/kotlin/main
    finds_toll 28

    mkdir -p road/road mods
    sed "$MORE_TARIFFS; s/^import/package road; import/" "$ROOT/examples/Tolls.java" >road/road/Tolls.java
    echo 'module road {}' >road/module-info.java
    javac -d mods/road road/module-info.java road/road/Tolls.java
    record_tolls -p mods -m road/road.Tolls
    finds_toll 27
}
