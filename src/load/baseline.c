/* Baseline text: ChakraCore's, and ours in the same frame. */
#include "load/baseline_site.h"

#include "load/baseline_end.h"
#include "load/format.h"
#include "model/baseline_words.h"
#include "model/fields.h"
#include "model/validate.h"

struct block {
    const char *place; /* NULL before the first */
    struct profiling_info info;
    const struct site_kind *kind; /* of the entries that follow a heading */
    const char *tag;              /* or their section's tag */
    bool has_body;                /* any line under the title */
    bool wants_entry;
};

static bool recognises(struct slice text)
{
    return slice_find_line(text, BASELINE_TITLE) || slice_starts_with(text, BASELINE_END) ||
           slice_starts_with(text, BASELINE_ABOUT);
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
    const struct field *field = field_named(info_fields, key);
    if (field) {
        info->known |= field->known;
        return take_unsigned(text, &number) && field_set(field, info, number);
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

static const struct site_kind *kind_headed(const struct family *family, struct slice heading)
{
    FOR_EACH (kind, family->kinds) {
        if (slice_equals(heading, kind->heading))
            return kind;
    }
    return NULL;
}

/* The kind of site that `line` is the heading of: the family's own, or else any other's. */
static const struct site_kind *find_kind(const struct family *own, struct slice line)
{
    if (!take_suffix(&line, ":"))
        return NULL;
    const struct site_kind *kind = kind_headed(own, line);
    for (const struct family *const *family = families; !kind && *family; family++)
        kind = kind_headed(*family, line);
    return kind;
}

/*
 * ChakraCore's own baselines have no last line, so any text without one is read as theirs. If a
 * line then turns up that only we write, the file is one of ours that was cut.
 */
static bool is_engine_text(const struct builder *builder)
{
    return builder->profile->header.family->baseline->is_engine_noise;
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
    if (info->known & INFO_HAS_INVOCATIONS && slice_starts_with(line, "Invocations: "))
        return baseline_expected(builder, place, "a title above this line");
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
    if (is_engine_text(builder))
        return lacks_end(builder);
    return read && slice_is_empty(line) ? NULL : baseline_expected(builder, line.start, "a value");
}

static struct error *read_entry(struct builder *builder, struct slice line, struct block *block)
{
    struct site site = {.kind = block->kind};
    block->wants_entry = false;
    if (block->tag)
        return baseline_read_section_entry(builder, block->tag, line);
    if (!block->kind)
        return baseline_expected(builder, line.start, "a section's heading");
    if (!take_int32(&line, &site.index) || !take_prefix(&line, ": "))
        return baseline_expected(builder, line.start, "#INDEX: VALUE");
    TRY(builder->profile->header.family->baseline->read_entry(builder, line, &site));
    TRY_ALLOCATE(VECTOR_PUSH(&builder->sites, site));
    return NULL;
}

static struct error *read_detail(struct builder *builder, struct slice line, struct site *site)
{
    struct slice rest = line, key = line;
    uint64_t number;
    take_until(&rest, ": ", &key);
    const struct field *field = field_named(site_fields, key);
    const struct baseline_syntax *syntax = builder->profile->header.family->baseline;
    if (!field || field->traits & FIELD_OWN_TEXT)
        return syntax->read_detail ? syntax->read_detail(builder, line, site)
                                   : baseline_expected(builder, line.start, "an entry");
    site->known |= field->known;
    bool read =
        take_unsigned(&rest, &number) && slice_is_empty(rest) && field_set(field, site, number);
    return read ? NULL : baseline_expected(builder, rest.start, "a count");
}

static struct error *read_line(struct builder *builder, struct slice line, struct block *block)
{
    const struct family *family = builder->profile->header.family;
    bool indented = *line.start == ' ';
    skip_spaces(&line);
    if (take_prefix(&line, "#"))
        return read_entry(builder, line, block);
    if (is_engine_text(builder) && family->baseline->is_engine_noise(line))
        return NULL;
    if (block->wants_entry)
        return baseline_expected(builder, line.start, "an entry under the heading");
    if (indented && builder->sites.length && !is_engine_text(builder))
        return read_detail(builder, line, &builder->sites.items[builder->sites.length - 1]);
    block->has_body = true;
    if (slice_equals(line, BASELINE_NO_DATA))
        return NULL;
    block->tag = NULL;
    block->kind = find_kind(family, line);
    if (take_section_heading(&line))
        TRY(builder_unescape(builder, line, &block->tag));
    else if (!block->kind && !slice_starts_with(line, BASELINE_ABOUT))
        return read_method_line(builder, line, &block->info);
    block->wants_entry = true;
    if (family_has_kind(family, block->kind) || (block->tag && !is_engine_text(builder)))
        return NULL;
    return is_engine_text(builder)
               ? lacks_end(builder)
               : baseline_expected(builder, line.start, "this family's sections");
}

static struct error *finish_block(struct builder *builder, struct block *block, const char *end)
{
    struct profile *profile = builder->profile;
    if (!block->has_body || block->wants_entry)
        return baseline_expected(builder, end, "the rest of the block");
    if (profile->header.family->baseline->finish_block)
        TRY(profile->header.family->baseline->finish_block(builder, end));
    TRY(builder_take_sections(builder, &block->info.sections));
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
    CLEANUP(builder_deinit)
    struct builder builder = {.input = input, .profile = profile, .warnings = warnings};
    CLEANUP(vector_release) VECTOR(const char *) places = {0};
    struct slice rest = input->text;
    struct block block = {0};
    TRY(input_check_conflict(input));
    bool states_producer;
    TRY(baseline_read_end(&builder, &rest, &states_producer));
    for (struct slice line; take_line(&rest, &line);) {
        const char *place = line.start;
        TRY(input_check_line(input, line));
        if (take_prefix(&line, BASELINE_TITLE)) {
            if (block.place)
                TRY(finish_block(&builder, &block, place));
            block = (struct block){.place = place};
            TRY_ALLOCATE(VECTOR_PUSH(&places, place));
            TRY(builder_unescape(&builder, line, &block.info.name));
        } else if (block.place && !slice_is_empty(line)) {
            TRY(read_line(&builder, line, &block));
        } else if (slice_equals(line, BASELINE_NO_DATA) ||
                   find_kind(profile->header.family, line) ||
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
    return states_producer ? NULL : profile->header.family->assume_producer(profile);
}

const struct input_format baseline_input = {MARK_KEYS, recognises, load};
