/* Baseline text: ChakraCore's, and ours in the same frame. */
#include "load/baseline_site.h"

#include "load/format.h"
#include "model/baseline_words.h"
#include "model/fields.h"
#include "model/validate.h"

#include <ctype.h>

struct block {
    const char *place; /* NULL before the first */
    struct profiling_info info;
    int section;   /* enum site_kind, or -1 */
    bool has_body; /* any line under the title */
    bool wants_entry;
};

static bool recognises(struct slice text)
{
    return slice_find_line(text, BASELINE_TITLE) || slice_starts_with(text, BASELINE_END);
}

static bool take_setting(struct slice text, struct profile_header *header)
{
    uint64_t number;
    int word;
    if (take_unsigned(&text, &number)) {
        if (slice_equals(text, " types a site")) {
            header->type_width = (uint32_t)number;
            return number <= UINT32_MAX;
        }
        header->runs = number;
        return number && (slice_equals(text, " run") || slice_equals(text, " runs"));
    }
    if ((word = slice_find_word(text, family_names)) >= 0)
        header->family = (enum family)word;
    else if ((word = slice_find_word(text, recording_mode_names)) >= 0)
        header->mode = (enum recording_mode)word;
    else
        return header->nameless = slice_equals(text, "nameless");
    return true;
}

/* Reads the last line first, since it names the family, and leaves `body` without it. */
static struct error *read_end(struct builder *builder, struct slice *body)
{
    struct profile_header *header = &builder->profile->header;
    const char *end = slice_find_line(*body, BASELINE_END);
    header->family = FAMILY_CHAKRA;
    if (!end)
        return NULL;
    struct slice rest = {end + strlen(BASELINE_END), body->end}, line = rest, setting;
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
    struct error *fault = validate_header(header);
    if (fault)
        return input_locate(builder->input, end, fault);
    const char *more = slice_find_line(rest, BASELINE_TITLE);
    if (more)
        return input_error(builder->input, more,
                           "a second baseline follows the first; combine them with profmerge");
    body->end = end;
    return NULL;
}

static bool take_state(struct slice *text, uint8_t *state)
{
    bool value = take_prefix(text, "true");
    *state = (uint8_t)tristate_of(value);
    return value || take_prefix(text, "false");
}

static bool take_fact(struct slice *text, struct profiling_info *info)
{
    struct slice key;
    uint64_t number;
    if (!take_until(text, "=", &key))
        return false;
    for (const struct field *field = info_fields; field < info_fields + INFO_FIELD_COUNT; field++) {
        if (slice_equals(key, field->key)) {
            info->known |= field->known;
            return take_unsigned(text, &number) && field_set(field, info, number);
        }
    }
    if (slice_equals(key, "work")) {
        info->known |= INFO_HAS_WORK_RANGE;
        return take_unsigned(text, &info->work_range.low) && take_prefix(text, "..") &&
               take_unsigned(text, &info->work_range.high);
    }
    if (slice_equals(key, "runs"))
        return take_unsigned(text, &info->runs);
    if (slice_equals(key, "mature"))
        return take_state(text, &info->mature);
    if (slice_equals(key, "statically_bound"))
        return take_state(text, &info->statically_bound);
    if (slice_equals(key, "exception_seen"))
        return take_state(text, &info->exception_seen);
    if (slice_equals(key, "wrapped"))
        return info->wrapped = take_prefix(text, "true");
    return slice_equals(key, "probabilities_only") &&
           (info->probabilities_only = take_prefix(text, "true"));
}

/* The old engine's debugging output, "LikelyFloat: 129". */
static bool is_stray_line(struct slice line)
{
    struct slice name;
    uint64_t value;
    if (!take_until(&line, ": ", &name) || !take_unsigned(&line, &value) || !slice_is_empty(line))
        return false;
    for (const char *next = name.start; next < name.end; next++) {
        if (!isalnum((unsigned char)*next) && *next != '_')
            return false;
    }
    return !slice_is_empty(name) && !slice_equals(name, "Invocations");
}

static int find_section(struct slice line)
{
    if (!take_suffix(&line, ":"))
        return -1;
    for (int kind = 0; kind < SITE_KIND_COUNT; kind++) {
        if (slice_equals(line, site_kinds[kind].heading))
            return kind;
    }
    return -1;
}

static struct error *lacks_end(const struct builder *builder)
{
    return input_error(builder->input, builder->input->text.end,
                       "the baseline is cut off: it lacks its last line, '" BASELINE_END "...'");
}

static struct error *read_method_line(struct builder *builder, struct slice line,
                                      struct profiling_info *info)
{
    const char *place = line.start;
    bool read;
    if (take_prefix(&line, "Deoptimizations: ")) {
        info->known |= INFO_HAS_DEOPTIMIZATIONS;
        return slice_equals(line, "none")
                   ? NULL
                   : baseline_read_rows(builder, line, &info->deoptimizations, NULL, NULL);
    }
    if (take_prefix(&line, "Invocations: ")) {
        info->known |= INFO_HAS_INVOCATIONS;
        read = take_unsigned(&line, &info->invocations);
    } else if (take_prefix(&line, "Method: ")) {
        while ((read = take_fact(&line, info)) && take_prefix(&line, " "))
            continue;
    } else {
        return baseline_expected(builder, place, "a section's heading or an entry");
    }
    if (builder->profile->header.family == FAMILY_CHAKRA)
        return lacks_end(builder);
    return read && slice_is_empty(line) ? NULL : baseline_expected(builder, line.start, "a value");
}

static struct error *read_entry(struct builder *builder, struct slice line,
                                const struct warnings *warnings, struct block *block)
{
    struct site site = {.kind = (uint8_t)block->section};
    if (block->section < 0)
        return baseline_expected(builder, line.start, "a section's heading");
    if (!take_int32(&line, &site.index) || !take_prefix(&line, ": "))
        return baseline_expected(builder, line.start, "#INDEX: VALUE");
    TRY(baseline_read_entry(builder, line, warnings, &site));
    TRY_ALLOCATE(VECTOR_PUSH(&builder->sites, site));
    block->wants_entry = false;
    return NULL;
}

static struct error *read_line(struct builder *builder, struct slice line,
                               const struct warnings *warnings, struct block *block)
{
    enum family family = builder->profile->header.family;
    bool indented = *line.start == ' ';
    skip_spaces(&line);
    if (take_prefix(&line, "#"))
        return read_entry(builder, line, warnings, block);
    if (family == FAMILY_CHAKRA && is_stray_line(line))
        return NULL;
    if (block->wants_entry)
        return baseline_expected(builder, line.start, "an entry under the heading");
    if (indented && builder->sites.length && family != FAMILY_CHAKRA)
        return baseline_read_detail(builder, line,
                                    &builder->sites.items[builder->sites.length - 1]);
    block->has_body = true;
    if (slice_equals(line, BASELINE_NO_DATA))
        return NULL;
    block->section = find_section(line);
    if (block->section < 0)
        return read_method_line(builder, line, &block->info);
    if (!(site_kinds[block->section].families & 1U << family))
        return family == FAMILY_CHAKRA
                   ? lacks_end(builder)
                   : baseline_expected(builder, line.start, "this family's sections");
    block->wants_entry = true;
    return NULL;
}

static bool ends_with_blank_line(struct slice text)
{
    return take_suffix(&text, "\n\n") || take_suffix(&text, "\n\r\n");
}

static struct error *finish_block(struct builder *builder, struct block *block, const char *end)
{
    struct profile *profile = builder->profile;
    if (!block->has_body || block->wants_entry)
        return baseline_expected(builder, end, "the rest of the block");
    bool has_flags = false;
    FOR_EACH (site, builder->sites) {
        has_flags |= site->kind == SITE_IMPLICIT_CALLS;
        if (site->kind == SITE_TYPE)
            site_drop_derivable_other(site);
    }
    /* The engine prints this section for every function that has data. */
    if (profile->header.family == FAMILY_CHAKRA && builder->sites.length && !has_flags &&
        end == builder->input->text.end && !ends_with_blank_line(builder->input->text))
        return baseline_expected(builder, end, "'Implicit call flags:'");
    TRY(builder_take_sites(builder, &block->info));
    struct error *fault = validate_info(&profile->header, &block->info);
    if (fault)
        return input_locate(builder->input, block->place, fault);
    TRY_ALLOCATE(VECTOR_PUSH(&profile->methods, block->info));
    return NULL;
}

static struct error *load(struct input *input, const struct warnings *warnings,
                          struct profile *profile)
{
    CLEANUP(builder_deinit) struct builder builder = {.input = input, .profile = profile};
    CLEANUP(vector_release) VECTOR(const char *) places = {0};
    struct slice rest = input->text;
    struct block block = {0};
    TRY(input_check_conflict(input));
    TRY(read_end(&builder, &rest));
    for (struct slice line; take_line(&rest, &line);) {
        const char *place = line.start;
        TRY(input_check_line(input, line));
        if (take_prefix(&line, BASELINE_TITLE)) {
            if (block.place)
                TRY(finish_block(&builder, &block, place));
            block = (struct block){.place = place, .section = -1};
            TRY_ALLOCATE(VECTOR_PUSH(&places, place));
            TRY(builder_unescape(&builder, line, &block.info.name));
        } else if (block.place && !slice_is_empty(line)) {
            TRY(read_line(&builder, line, warnings, &block));
        } else if (slice_equals(line, BASELINE_NO_DATA) || find_section(line) >= 0 ||
                   slice_starts_with(line, "Method: backedges=")) {
            return baseline_expected(&builder, place, "a title above this line");
        }
    }
    if (block.place)
        TRY(finish_block(&builder, &block, rest.end));
    else if (rest.end == input->text.end)
        return baseline_expected(&builder, rest.end, "a title");
    size_t repeat;
    TRY(number_or_find_repeats(profile, &repeat));
    if (repeat < places.length)
        return input_error(input, places.items[repeat], "this block repeats an earlier one");
    return NULL;
}

const struct input_format baseline_input = {recognises, load};
