#include "load/baseline_end.h"

#include "load/baseline_site.h"
#include "model/baseline_words.h"
#include "model/validate.h"

static bool take_setting(struct slice text, struct profile_header *header)
{
    uint64_t number;
    int word;
    if (take_unsigned(&text, &number)) {
        if (slice_equals(text, " types a site")) {
            header->producer.type_width = (uint32_t)number;
            return number <= UINT32_MAX;
        }
        header->runs = number;
        return number && (slice_equals(text, " run") || slice_equals(text, " runs"));
    }
    if (family_named(text))
        header->family = family_named(text);
    else if ((word = slice_find_word(text, recording_mode_names)) >= 0)
        header->producer.mode = (enum recording_mode)word;
    else
        return header->nameless = slice_equals(text, "nameless");
    return true;
}

static struct error *read_last_line(struct builder *builder, const char *end, const char *text_end)
{
    struct profile_header *header = &builder->profile->header;

    struct slice rest = {end + strlen(BASELINE_END), text_end}, line = rest, setting;
    take_line(&rest, &line);
    bool whole = take_suffix(&line, ".") && !slice_is_empty(line);
    while (whole && take_item(&line, ", ", &setting)) {
        struct row exception = {0};
        struct slice count;
        if (!take_prefix(&setting, "thrown ")) {
            whole = take_setting(setting, header);
        } else if ((whole = take_after_last(&setting, ' ', &count) &&
                            take_unsigned(&count, &exception.count))) {
            TRY(builder_unescape(builder, setting, &exception.name));
            TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, exception));
        }
    }
    if (!whole)
        return baseline_expected(builder, end, "'" BASELINE_END "FAMILY, N runs.'");
    TRY(builder_take_rows(builder, &header->thrown));

    const char *more = slice_find_line(rest, BASELINE_TITLE);
    if (more)
        return input_error(builder->input, more,
                           "a second baseline follows the first; combine them with profmerge");
    return NULL;
}

static struct error *read_producer_line(struct builder *builder, struct slice line)
{
    CLEANUP(vector_release) VECTOR(const char *) names = {0};
    const struct producer_list *list = producer_lists;
    struct slice heading = line, text;
    take_until(&line, ": ", &heading);
    while (!slice_equals(heading, list->heading)) {
        if (++list == producer_lists + PRODUCER_LIST_COUNT)
            return baseline_expected(builder, heading.start, "a line such as 'Source: hotspot'");
    }
    name_list *member = producer_member(&builder->profile->header.producer, list);
    if (member->length)
        return input_error(builder->input, heading.start, "this line repeats an earlier one");
    for (const char *name; take_item(&line, " | ", &text);) {
        TRY(builder_unescape(builder, text, &name));
        TRY_ALLOCATE(VECTOR_PUSH(&names, name));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(&builder->profile->arena, member, names));
    return NULL;
}

static struct error *read_about(struct builder *builder, struct slice text)
{
    struct slice line = text;
    const char *tag = NULL;
    uint64_t version;
    take_line(&text, &line);
    if (!take_prefix(&line, BASELINE_ABOUT) || !take_unsigned(&line, &version) ||
        !slice_equals(line, ":"))
        return baseline_expected(builder, line.start, "a version");
    if (version != BASELINE_VERSION)
        return input_error(builder->input, line.start,
                           "this release reads baselines up to version %d; upgrade proftools",
                           BASELINE_VERSION);
    while (take_line(&text, &line)) {
        TRY(input_check_line(builder->input, line));
        skip_spaces(&line);
        if (take_section_heading(&line))
            TRY(builder_unescape(builder, line, &tag));
        else if (tag && take_prefix(&line, "#"))
            TRY(baseline_read_section_entry(builder, tag, line));
        else if (!slice_is_empty(line))
            TRY(read_producer_line(builder, line));
    }
    return builder_take_sections(builder, &builder->profile->header.sections);
}

static const struct family *family_without_last_line(void)
{
    const struct family *const *family = families;
    while (!(*family)->baseline->is_engine_noise)
        family++;
    return *family;
}

struct error *baseline_read_end(struct builder *builder, struct slice *body, bool *states_producer)
{
    struct profile_header *header = &builder->profile->header;
    const char *end = slice_find_line(*body, BASELINE_END);
    header->family = family_without_last_line();
    *states_producer = false;
    if (!end)
        return NULL;
    TRY(read_last_line(builder, end, body->end));
    body->end = end;
    const char *about = slice_find_line(*body, BASELINE_ABOUT);
    if (about) {
        TRY(read_about(builder, (struct slice){about, end}));
        body->end = about;
        *states_producer = true;
    }
    struct error *fault = validate_header(header);
    return fault ? input_locate(builder->input, body->end, fault) : NULL;
}
