#include "family/jvm/record/role.h"
#include "support/test.h"

static const struct {
    const char *command, *class_path;
    enum jvm_role role;
} jvms[] = {
    {"", "", ROLE_NONE},
    {"JavaProbe", "/tmp/probe", ROLE_BUILD_TOOL},
    {"JavaProbe-app/app.jar", "JavaProbe-app/app.jar", ROLE_PROGRAM},
    {"JavaProbe.jar", "JavaProbe.jar", ROLE_PROGRAM},
    {"com.example.JavaProbeTest", ".", ROLE_PROGRAM},
    {"sbt-launch/surefirebooter/app.jar run", "sbt-launch/surefirebooter/app.jar", ROLE_PROGRAM},
    {"Main Gradle Test Executor", "Ma", ROLE_PROGRAM},
    {"/my project/target/surefirebooter-1.jar /my project",
     "/my project/target/surefirebooter-1.jar", ROLE_WORKER},
    {"/opt/gradle/lib/gradle-gradle-cli-main-8.10.jar test",
     "/opt/gradle/lib/gradle-gradle-cli-main-8.10.jar", ROLE_BUILD_TOOL},
    {"jdk.compiler/com.sun.tools.javac.Main A.java", "", ROLE_BUILD_TOOL},
    {"worker.org.gradle.process.internal.worker.GradleWorkerMain &apos;Gradle Test Executor "
     "1&apos;",
     "w.jar", ROLE_WORKER},
    {"worker.org.gradle.process.internal.worker.GradleWorkerMain &apos;Gradle Worker Daemon "
     "1&apos;",
     "w.jar", ROLE_BUILD_TOOL},
};

TEST_LOOP(a_role_goes_by_the_main_class_or_the_jars_own_name, LENGTH_OF(jvms))
{
    const struct jvm_log log = {.command = slice_of(jvms[_i].command),
                                .class_path = slice_of(jvms[_i].class_path)};
    ck_assert_int_eq(jvm_role(&log), jvms[_i].role);
}
END_TEST
