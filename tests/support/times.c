#include "support/times.h"

#include "support/profiles.h"

static void put_entries(struct buffer *out, const char *method, section_list entries)
{
    FOR_EACH (entry, entries) {
        ck_assert_str_eq(entry->tag, SECTION_TIME);
        put_format(out, "%s:%s %s %s ", method,
                   entry->index == WHOLE ? "-" : formatted("%d", entry->index), entry->key,
                   entry->name ? entry->name : "-");
        put_unsigned(out, entry->count);
        put_char(out, '\n');
    }
}

const char *times_listed(struct time_tally *tally)
{
    CLEANUP(profile_deinit) struct profile profile = {0};
    CLEANUP(buffer_deinit) struct buffer out = {0};
    assert_ok(time_tally_finish(tally, FAMILY_JVM, &profile));
    put_entries(&out, "-", profile.header.sections);
    FOR_EACH (info, profile.methods)
        put_entries(&out, info->name, info->sections);
    return formatted("%s", buffer_string(&out));
}

static void release_profile(void *profile)
{
    profile_deinit(profile);
}

const struct profile *sampled(const struct sample *samples, size_t count)
{
    CLEANUP(time_tally_deinit) struct time_tally tally = {0};
    struct profile *profile = arena_allocate(test_arena(), 1, sizeof *profile);
    ck_assert_ptr_nonnull(profile);
    test_defer(release_profile, profile);
    for (const struct sample *sample = samples; sample < samples + count; sample++) {
        struct stack_frame frames[] = {{sample->built_in, WHOLE, false},
                                       {sample->method, sample->line, true},
                                       {sample->caller, 1, true}};
        sampled_stack stack = {frames + !sample->built_in,
                               (size_t) !!sample->built_in + !!sample->method + !!sample->caller};
        assert_ok(time_tally_add(&tally, stack, sample->key ? sample->key : KEY_RUNNING,
                                 sample->milliseconds * UINT64_C(1000)));
    }
    assert_ok(time_tally_put(
        &tally, (struct tallied_time){.entry = {SECTION_SAMPLING, KEY_RUNS, NULL, WHOLE, 1}}));
    assert_ok(time_tally_put(
        &tally, (struct tallied_time){.entry = {SECTION_SAMPLING, KEY_PACE, "cpu", WHOLE, 40000}}));
    assert_ok(time_tally_finish(&tally, family_named(slice_of("jvm")), profile));
    return profile;
}
