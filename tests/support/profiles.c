#include "support/profiles.h"

#include "load/load.h"
#include "policy/policy.h"

static void release_arena(void *arena)
{
    arena_deinit(arena);
}

static void release_diff(void *diff)
{
    diff_deinit(diff);
}

struct diff *new_diff(void)
{
    struct diff *diff = arena_allocate(test_arena(), 1, sizeof *diff);
    test_defer(release_diff, diff);
    return diff;
}

/* Gives all of the profile's memory to the test. */
static struct profile *keep(struct profile *profile)
{
    struct profile *kept = arena_allocate(test_arena(), 1, sizeof *kept);
    ck_assert(kept && ARENA_COPY_LIST(test_arena(), &kept->methods, profile->methods));
    kept->header = profile->header;
    kept->is_baseline_text = profile->is_baseline_text;
    arena_absorb(test_arena(), &profile->arena);
    test_defer(release_arena, &kept->arena);
    return kept;
}

static struct error *load_into(const void *bytes, size_t length, struct profile *profile)
{
    CLEANUP(input_deinit) struct input input = {0};
    TRY(input_from_bytes(&input, "input", bytes, length));
    return load_input(&input, test_warnings(), profile);
}

struct profile *loaded_bytes(const void *bytes, size_t length)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    assert_ok(load_into(bytes, length, &profile));
    return keep(&profile);
}

struct profile *loaded(const char *text)
{
    return loaded_bytes(text, strlen(text));
}

struct error *load_bytes_error(const void *bytes, size_t length)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    return load_into(bytes, length, &profile);
}

struct error *load_error(const char *text)
{
    return load_bytes_error(text, strlen(text));
}

struct profile *jvm_profile(const char *methods)
{
    return loaded(formatted("profile: 1\nfamily: jvm\nmethods:\n%s\n", methods));
}

const char *rendered(profile_renderer *render, const struct profile *profile)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    assert_ok(render(&out, profile));
    return formatted("%s", buffer_string(&out));
}

const struct profiling_info *method_named(const struct profile *profile, const char *name)
{
    FOR_EACH (info, profile->methods) {
        if (!strcmp(info->name, name))
            return info;
    }
    fail_test(formatted("no method %s in:\n%.2000s", name, rendered(render_baseline, profile)));
}

const struct site *site_at(const struct profile *profile, const char *method, int32_t bci)
{
    const struct site *site = profiling_info_site_at(method_named(profile, method), bci);
    if (!site)
        fail_test(formatted("%s has no site at %d", method, bci));
    return site;
}

struct slice file_contents(const char *path)
{
    CLEANUP(input_deinit) struct input input = {0};
    assert_ok(input_open(&input, path));
    const char *copy = arena_text(test_arena(), input.text.start, slice_length(input.text));
    return (struct slice){copy, copy + slice_length(input.text)};
}

const char *replaced(const char *text, const char *from, const char *to)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    struct slice rest = slice_of(text), before;
    assert_contains(text, from);
    for (; take_until(&rest, from, &before); put_string(&out, to))
        put_slice(&out, before);
    put_slice(&out, rest);
    return formatted("%s", buffer_string(&out));
}

struct diff *diffed(const struct profile *old_profile, const struct profile *new_profile,
                    const char *policy_text)
{
    CLEANUP(policy_deinit) struct policy policy = {0};
    struct diff *diff = new_diff();
    if (policy_text)
        assert_ok(policy_load(&policy, scratch_file("policy.yaml", policy_text)));
    assert_ok(diff_profiles(old_profile, new_profile,
                            &(struct diff_options){.old_name = "old",
                                                   .new_name = "new",
                                                   .policy = &policy,
                                                   .fail_on = FAIL_ON_DEFAULT,
                                                   .all = true},
                            diff));
    diff->options.policy = NULL;
    arena_absorb(test_arena(), &policy.arena);
    return diff;
}

const char *findings(const struct diff *diff)
{
    CLEANUP(buffer_deinit) struct buffer out = {0};
    FOR_EACH (change, diff->findings.changes) {
        if (change->severity == SEVERITY_NOTE)
            continue;
        put_format(&out, "%s%s%s %s", out.length ? "; " : "", change->cause ? ">" : "",
                   severity_names[change->severity], change_kind_names[change->rule->kind]);
        if (change_site(change))
            put_format(&out, " %d", change_site(change)->index);
    }
    return formatted("%s", buffer_string(&out));
}
