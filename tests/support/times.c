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
