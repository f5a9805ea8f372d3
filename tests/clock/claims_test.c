#include "clock/claim_filter.h"
#include "clock/claims.h"
#include "support/test.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* What a child does. True if it worked. */
typedef bool deed(const char *argument);

static bool has_succeeded(pid_t child)
{
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

/* Not under qemu-user, on an old kernel, or where something else already listens. */
static bool can_watch(void)
{
    pid_t child = fork();
    if (!child)
        _exit(!claim_filter_is_available() || claim_filter_install() < 0);
    return has_succeeded(child);
}

static void destroy_claims(void *claims)
{
    claims_deinit(claims);
}

static struct claims *new_claims(void)
{
    struct claims *claims = arena_allocate(test_arena(), 1, sizeof *claims);
    ck_assert(claims);
    test_defer(destroy_claims, claims);
    return claims;
}

static struct claims *watched(const char *folder, deed *run, const char *argument)
{
    struct claims *claims = new_claims();
    struct claim_watch *watch;
    const char *path = scratch_path(folder);
    mkdir(path, 0700);
    assert_ok(claim_watch_begin(claims, &watch));
    pid_t child = fork();
    if (!child) {
        claim_watch_enter(watch);
        _exit(chdir(path) || !run(argument));
    }
    ck_assert(has_succeeded(child));
    claim_watch_end(&watch);
    ck_assert(!watch);
    return claims;
}

/* `expected` is the end of the description, or NULL for no clash. */
static void assert_clash(struct claims *a, struct claims *b, const char *expected)
{
    bool is_watched = can_watch();
    const char *clash, *reverse;
    ck_assert(a->are_known == is_watched && b->are_known == is_watched);
    assert_ok(claims_find_clash(a, b, &clash));
    assert_ok(claims_find_clash(b, a, &reverse));
    ck_assert(!clash == !reverse);
    if (expected && is_watched)
        assert_contains(formatted("%s$", clash ? clash : "none"), formatted("%s$", expected));
    else
        ck_assert_pstr_eq(clash, NULL);
}

static bool shell(const char *script)
{
    execl("/bin/sh", "sh", "-ec", script, NULL);
    return false;
}

static const struct {
    const char *old, *new, *clash;
} scripts[] = {
    {": >out; mkdir d; mv out d; rm -r d", NULL, NULL},
    {"cat ../shared/file >/dev/null; echo >/dev/stdout | cat >/dev/null", NULL, NULL},
    {"mkdir ../shared 2>/dev/null || :", NULL, NULL},
    {"rm $(mktemp ../shared/XXXXXXXX)", NULL, NULL},
    {": >../shared/a", ": >../shared/b", NULL},
    {"ln -s ../shared/file link; rm link", NULL, NULL},
    {": >../shared/filed", "rm ../shared/file", NULL},
    {": >>../shared/file", NULL, "/shared/file"},
    {": >../shared/./../shared//db", "cd ../shared; : >db", "/shared/db"},
    {"ln -s ../shared link; : >link/db", NULL, "/shared/db"},
    {"ln -s ../shared/db link; : >link; rm link", ": >../shared/db", "/shared/db"},
    {"ln -s ../shared link; : >link/../db", ": >../db", "/db"},
    {"exec 7<../shared; : >/dev/fd/7/db", ": >../shared/db", "/shared/db"},
    {"ln ../shared/file link; : >link", NULL, "/old/link"},
    {": >new; mv new ../shared/file", NULL, "/shared/file"},
    {"mkdir ../lock; rmdir ../lock", NULL, "/lock"},
    {"ln -s x ../lock", "rm ../lock", "/lock"},
    {"ln ../shared/file ../lock", "rm ../lock", "/lock"},
    {"mkfifo ../lock", "rm ../lock", "/lock"},
    {": >../shared/file", "rm -r ../shared", "/shared/file"},
    {": >../shared/db", "mv ../shared moved", "/shared/db"},
    {"(sh -c ': >../db') & wait", NULL, "/db"},
};

TEST_LOOP(scripts_clash_only_over_what_they_share, LENGTH_OF(scripts))
{
    ck_assert(!mkdir(scratch_path("shared"), 0700));
    scratch_file("shared/file", "");
    struct claims *old = watched("old", shell, scripts[_i].old);
    struct claims *new = watched("new", shell, scripts[_i].new ? scripts[_i].new : scripts[_i].old);
    assert_clash(old, new, scripts[_i].clash);
}

static bool open_with_how(const char *mode)
{
    struct open_how how = {.flags = *mode == 'w' ? O_WRONLY : O_RDONLY};
    return syscall(SYS_openat2, open("..", O_PATH), "file", &how, sizeof how) >= 0 ||
           errno == ENOSYS;
}

TEST(openat2_claims_only_what_it_writes)
{
    scratch_file("file", "");
    assert_clash(watched("old", open_with_how, "r"), watched("new", open_with_how, "r"), NULL);
    assert_clash(watched("old", open_with_how, "w"), watched("new", open_with_how, "w"), "/file");
}

/* A port on the loopback address, a path, or an abstract name after "@". Returns the socket. */
static int use_address(const char *name, bool connects)
{
    char *end;
    struct sockaddr_in internet = {.sin_family = AF_INET,
                                   .sin_port = htons((uint16_t)strtoul(name, &end, 10)),
                                   .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un local = {.sun_family = AF_UNIX};
    snprintf(local.sun_path, sizeof local.sun_path, "%s", name);
    if (*name == '@')
        local.sun_path[0] = '\0';
    struct sockaddr *address = *end ? (struct sockaddr *)&local : (struct sockaddr *)&internet;
    socklen_t length = *end ? sizeof local : sizeof internet;
    int descriptor = socket(address->sa_family, SOCK_STREAM, 0);
    if (connects)
        return connect(descriptor, address, length) ? -1 : descriptor;
    return bind(descriptor, address, length) || listen(descriptor, 8) ? -1 : descriptor;
}

static bool serve(const char *name)
{
    return use_address(name, false) >= 0;
}

static bool visit(const char *name)
{
    return use_address(name, true) >= 0;
}

static const char *port_of(int server)
{
    struct sockaddr_in address = {0};
    socklen_t length = sizeof address;
    ck_assert(!getsockname(server, (struct sockaddr *)&address, &length));
    return formatted("%u", ntohs(address.sin_port));
}

TEST(a_fixed_port_or_a_shared_server_is_a_clash)
{
    int server = use_address("0", false);
    const char *port = port_of(server);
    assert_clash(watched("old", serve, "0"), watched("new", serve, "0"), NULL);
    assert_clash(watched("old", visit, port), watched("new", visit, port),
                 formatted("the server on port %s", port));
    close(server);
    server = use_address("0", false);
    port = port_of(server);
    close(server);
    assert_clash(watched("old", serve, port), watched("new", serve, port),
                 formatted("the port %s", port));
}

TEST(unix_sockets_clash_by_name)
{
    const char *name = formatted("@proftools-test-%d", getpid());
    assert_clash(watched("old", serve, "socket"), watched("new", serve, "socket"), NULL);
    assert_clash(watched("old", serve, name), watched("new", serve, name), name);
    ck_assert(serve(scratch_path("db")));
    assert_clash(watched("old", visit, "../db"), watched("new", visit, "../db"), "/db");
}

/* Leaves a process behind that makes a folder when told to, and then says so. */
static int orders[2], results[2];

static bool start_daemon(const char *folder)
{
    char order;
    pid_t child = fork();
    if (!child)
        _exit(close(orders[1]) || read(orders[0], &order, 1) != 1 || mkdir(folder, 0700) ||
              write(results[1], "", 1) != 1);
    return child > 0;
}

static void assert_daemon_works(void)
{
    char result;
    close(results[1]);
    ck_assert(write(orders[1], "", 1) == 1);
    ck_assert(read(results[0], &result, 1) == 1);
    /* The keeper must not hold the pipe open. */
    ck_assert(read(results[0], &result, 1) == 0);
}

TEST(a_daemon_works_after_the_watch_has_ended)
{
    ck_assert(!pipe(orders) && !pipe(results));
    ck_assert(watched("old", start_daemon, "late")->are_known == can_watch());
    assert_daemon_works();
}

TEST(a_command_works_after_its_watcher_was_killed)
{
    const char *folder = scratch_path("late");
    ck_assert(!pipe(orders) && !pipe(results));
    pid_t watcher = fork();
    if (!watcher) {
        struct claims claims = {0};
        struct claim_watch *watch;
        if (claim_watch_begin(&claims, &watch))
            _exit(1);
        pid_t child = fork();
        if (!child) {
            claim_watch_enter(watch);
            _exit(!start_daemon(folder));
        }
        has_succeeded(child);
        raise(SIGKILL);
    }
    ck_assert(!has_succeeded(watcher));
    assert_daemon_works();
}

TEST(a_command_that_never_started_has_unknown_claims)
{
    struct claims *claims = new_claims();
    struct claim_watch *watch;
    assert_ok(claim_watch_begin(claims, &watch));
    claim_watch_end(&watch);
    claim_watch_end(&watch);
    ck_assert(!claims->are_known);
}

TEST(a_path_too_long_to_follow_leaves_the_claims_unknown)
{
    const char *script = "n=$(printf %0200d 0); p=$n/$n/$n/$n/$n/$n/$n/$n/$n/$n/$n; mkdir -p $p; "
                         "cd $p; mkdir -p $p; rm -r $n";
    ck_assert(!watched("old", shell, script)->are_known);
}

TEST(claims_take_bounded_memory)
{
    struct claims *claims = new_claims();
    char key[4000];
    memset(key, 'x', sizeof key);
    key[sizeof key - 1] = '\0';
    unsigned count = 0;
    do
        key[snprintf(key, sizeof key, "%u", count)] = 'x';
    while (claims_add(claims, (struct claim){key, key, false}) && ++count < 10000);
    ck_assert(count > 1000 && count < 10000);
}
