# shellcheck shell=bash
# What a recording tells Maven and Gradle, which scripts stand in for here.

# program PATH BODY
program() {
    mkdir -p "$(dirname "$1")"
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

test_a_failure_without_a_vm_gets_only_the_advice_that_applies() {
    program old/bin/java 'exit 1'
    mkdir -p old/jre/lib
    touch old/jre/lib/rt.jar
    expect_status 2 profrecord -o out.prof -- old/bin/java Main
    expect_in stderr 'old/bin/java is of JDK 8 or older'
    expect_status 2 env JAVA_HOME=old profrecord -o out.prof -- sh -c 'exit 1'
    expect_in stderr 'old/bin/java is of JDK 8 or older'
    expect_status 2 env JAVA_HOME=old profrecord -o out.prof -- sh -c 'exit 127'
    expect_equal "$(cat stderr)" 'profrecord: sh failed with exit status 127'
    expect_status 2 profrecord -o out.prof -- false
    expect_equal "$(cat stderr)" 'profrecord: false failed with exit status 1'
    expect_status 2 profrecord -o out.prof -- true node
    expect_in stderr 'it started no node'
    expect_not_in stderr JVM
}

# shellcheck disable=SC2016 # the stand-in expands them
test_gradle_gets_an_init_script_and_no_daemon() {
    program ./gradlew 'cp "$3" script; echo "$1 $2 $4 $#|$GRADLE_OPTS|$MAVEN_OPTS" >seen'
    expect_status 2 env GRADLE_OPTS=-Da MAVEN_OPTS=-Db profrecord -o out.prof -- ./gradlew --daemon test
    expect_equal "$(cat seen)" \
        '--no-daemon --init-script test 4|-Dorg.gradle.daemon=false -Da|-Djacoco.skip=true -Db'
    expect_in script upToDateWhen
}

# shellcheck disable=SC2016 # the stand-in expands it
test_gradles_own_jvm_is_spared_until_the_init_script_runs() {
    program ./gradlew 'java -XX:+PrintFlagsFinal -XX:+DisplayVMOutput -version >own
        : >"${PROFTOOLS_GRADLE_OPTIONS:-unused}"
        java -XX:+PrintFlagsFinal -XX:+DisplayVMOutput -version >tests'
    level() { awk '$2 == "TieredStopAtLevel" { print $4 }' "$@" | xargs; }
    expect_status 2 profrecord -o out.prof -- ./gradlew test
    expect_equal "$(level own tests)" '1 3'
    expect_status 2 profrecord -o out.prof --all-jvms -- ./gradlew test
    expect_equal "$(level own tests)" '3 3'
}

test_only_jacocos_agent_is_left_out() {
    program bin/java 'echo "$@" >seen'
    expect_status 2 profrecord -o out.prof -- bin/java -javaagent:lib/jacocoagent.jar=destfile=a/b \
        -javaagent:jacoco/other.jar=jacoco Main
    expect_equal "$(cat seen)" '-javaagent:jacoco/other.jar=jacoco Main'
    expect_in stderr 'JaCoCo is off'
}

test_gradle_without_tests_is_named_as_the_cause() {
    echo 'class Tool { public static void main(String[] words) {} }' >Tool.java
    javac Tool.java
    jar -cfe gradle-wrapper.jar Tool Tool.class
    expect_status 2 profrecord -o out.prof --include 'com.*' -- java -jar gradle-wrapper.jar
    expect_in stderr "only a build tool's JVM ran, so Gradle found no tests, or skipped them"
}
