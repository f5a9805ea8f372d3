/* The text of ProfilingInfo.toString(). It gives probabilities, from which counts are derived. */
#include "load/builder.h"

#include "base/escape.h"
#include "family/jvm/family.h"
#include "family/jvm/jvmci/words.h"
#include "family/jvm/name.h"
#include "load/format.h"
#include "model/combine.h"
#include "model/validate.h"

enum item_kind { EXECUTIONS, BRANCH, SWITCH, EXCEPTION, NULL_SEEN, TYPES, METHODS, NO_ITEM };

static const char *const item_keys[] = {"executionCount",
                                        "branchProbability",
                                        "switchProbabilities",
                                        "exceptionSeen",
                                        "nullSeen",
                                        "types",
                                        "methods",
                                        NULL};

struct parser {
    struct builder builder;
    const char *block; /* where the record starts; NULL before the first */
    struct profiling_info info;
    enum item_kind open_list; /* TYPES or METHODS while their rows come */
    unsigned site_items;      /* bit n: the last site has had enum item_kind n */
    bool in_history;
};

static void parser_deinit(struct parser *parser)
{
    builder_deinit(&parser->builder);
}

static struct error *expected(const struct parser *parser, const char *place, const char *what)
{
    return input_error(parser->builder.input, place,
                       "the JVMCI text is damaged or cut off: expected %s", what);
}

static bool starts_block(struct slice line)
{
    struct slice key;
    skip_spaces(&line);
    return (slice_starts_with(line, "=== ") && slice_find(line, " codeSize=")) ||
           slice_starts_with(line, "canBeStaticallyBound: ") ||
           (take_until(&line, "@", &key) && slice_find_word(key, item_keys) >= 0 &&
            is_digit(slice_peek(line)));
}

static const char *find_start(struct slice text)
{
    for (struct slice line; take_line(&text, &line);) {
        if (starts_block(line))
            return line.start;
    }
    return text.end;
}

static bool recognises(struct slice text)
{
    return find_start(text) != text.end;
}

/* Turns millionths into a count of `total`. False if that count would not print the same. */
static bool rescale(uint64_t *value, uint64_t total)
{
    double exact = (double)*value * (double)total / SHARE_ALL + 0.5;
    uint64_t count = exact >= (double)total ? total : (uint64_t)exact;
    bool same = java_millionths((double)count / (double)total) == *value;
    *value = count;
    return same;
}

static bool rescale_site(struct site *site, bool apply)
{
    bool same = site->count > 0;
    uint64_t copy, *parts[] = {&site->taken, &site->other, &site->other_callees};
    row_list lists[] = {site->rows, site->callees};
    for (size_t i = 0; same && i < LENGTH_OF(parts); i++)
        same = rescale(apply ? parts[i] : (copy = *parts[i], &copy), site->count);
    for (size_t i = 0; i < LENGTH_OF(lists); i++) {
        FOR_EACH (row, lists[i])
            same = same && rescale(apply ? &row->count : (copy = row->count, &copy), site->count);
    }
    return same;
}

static void settle_site(struct site *site)
{
    if (site->known & SITE_HAS_TAKEN || site->rows.length || site->callees.length) {
        if (rescale_site(site, false)) {
            rescale_site(site, true);
        } else {
            bool idle_goto = site->kind == SITE_BRANCH && site->known & SITE_HAS_COUNT &&
                             !site->count && !site->taken;
            site->known |= SITE_HAS_OUT_OF;
            site->out_of = idle_goto ? 0 : SHARE_ALL;
        }
    }
    if (site->kind == SITE_TYPE)
        site_drop_derivable_other(site);
}

/* HotSpot answers for every byte of the code, which one flag of the method says as well. */
static void fold_exceptions(struct parser *parser)
{
    struct profiling_info *info = &parser->info;
    size_t answered = 0, kept = 0, length = parser->builder.sites.length;
    FOR_EACH (site, parser->builder.sites)
        answered += site->exception_seen && (size_t)site->index == answered;
    if (!answered || answered != length)
        return;
    if (!(info->known & INFO_HAS_CODE_SIZE)) {
        info->known |= INFO_HAS_CODE_SIZE;
        info->code_size = (uint32_t)length;
    }
    if (info->code_size != length)
        return;
    info->exception_seen = TRI_FALSE;
    FOR_EACH (site, parser->builder.sites) {
        if (site->exception_seen == TRI_FALSE)
            site->exception_seen = TRI_UNKNOWN;
        if (site->kind != SITE_TRAP || site->exception_seen || site->null_seen)
            parser->builder.sites.items[kept++] = *site;
    }
    parser->builder.sites.length = kept;
}

static struct error *finish_block(struct parser *parser, const char *end)
{
    struct builder *builder = &parser->builder;
    if (!parser->block)
        return NULL;
    if (parser->open_list != NO_ITEM)
        return expected(parser, end, "the end of the list, such as '<no other types>'");
    FOR_EACH (site, builder->sites)
        settle_site(site);
    fold_exceptions(parser);
    TRY(builder_take_rows(builder, &parser->info.deoptimizations));
    TRY(builder_take_sites(builder, &parser->info));
    struct error *fault = validate_info(&builder->profile->header, &parser->info);
    if (fault)
        return input_locate(builder->input, parser->block, fault);
    TRY_ALLOCATE(VECTOR_PUSH(&builder->profile->methods, parser->info));
    return NULL;
}

static void start_block(struct parser *parser, const char *place)
{
    parser->block = place;
    parser->in_history = false;
    parser->info = (struct profiling_info){
        .name = JVMCI_UNNAMED, .known = INFO_HAS_DEOPTIMIZATIONS, .probabilities_only = true};
}

static struct error *read_method_name(struct builder *builder, struct slice text, const char **name)
{
    TRY(builder_unescape(builder, text, name));
    struct slice whole = slice_of(*name), holder = whole, descriptor, member;
    if (take_jvm_descriptor(&holder, &descriptor) && take_after_last(&holder, ':', &member) &&
        take_suffix(&holder, ":") &&
        put_vm_method(&builder->name, holder, (struct slice){member.start, whole.end}))
        return builder_take_name(builder, text.start, name);
    builder->name.length = 0;
    return NULL;
}

/* Consumes "Shop::tax(I)I codeSize=12 mature=true". */
static struct error *read_header(struct parser *parser, struct slice *line)
{
    struct profiling_info *info = &parser->info;
    struct slice name;
    uint64_t size;
    TRY(finish_block(parser, line->start));
    start_block(parser, line->start);
    if (!take_until(line, " codeSize=", &name) || !take_unsigned(line, &size) ||
        size > UINT32_MAX || !take_prefix(line, " mature="))
        return expected(parser, line->start, "'=== METHOD codeSize=N mature=BOOLEAN'");
    info->known |= INFO_HAS_CODE_SIZE;
    info->code_size = (uint32_t)size;
    info->mature = (uint8_t)tristate_of(take_prefix(line, "true"));
    if (info->mature == TRI_FALSE && !take_prefix(line, "false"))
        return expected(parser, line->start, "true or false");
    return read_method_name(&parser->builder, name, &info->name);
}

static struct error *read_row_name(struct parser *parser, struct slice text, const char **name)
{
    struct builder *builder = &parser->builder;
    bool is_type = take_prefix(&text, "HotSpotType<");
    if ((is_type || take_prefix(&text, "HotSpotMethod<")) && take_suffix(&text, ">") &&
        !take_suffix(&text, ", resolved"))
        take_suffix(&text, ", unresolved");
    TRY(builder_unescape(builder, text, name));
    struct slice descriptor = slice_of(*name);
    if (is_type && put_jvm_type(&builder->name, &descriptor))
        return builder_take_name(builder, text.start, name);
    return NULL;
}

/* " 0.25 (ITEM)", or the list's last line. */
static struct error *read_row(struct parser *parser, struct slice text)
{
    struct builder *builder = &parser->builder;
    struct site *site = &builder->sites.items[builder->sites.length - 1];
    bool of_types = parser->open_list == TYPES;
    uint32_t share = 0;
    skip_spaces(&text);
    bool has_share = take_millionths(&text, &share);
    if (has_share && take_prefix(&text, " (") && take_suffix(&text, ")")) {
        struct row row = {.count = share};
        TRY(read_row_name(parser, text, &row.name));
        TRY_ALLOCATE(VECTOR_PUSH(&builder->rows, row));
        return NULL;
    }
    if (!take_prefix(&text, has_share ? " <other " : "<no other ") ||
        !slice_equals(text, of_types ? "types>" : "methods>"))
        return expected(parser, text.start, "PROBABILITY (ITEM), or the end of the list");
    row_list *rows = of_types ? &site->rows : &site->callees;
    TRY(builder_take_rows(builder, rows));
    TRY_ALLOCATE(rows_number_repeats(&builder->profile->arena, *rows));
    *(of_types ? &site->other : &site->other_callees) = share;
    if (of_types) {
        site->known |= SITE_HAS_MORPHISM | SITE_HAS_OTHER;
        site->morphism = (uint32_t)rows->length + has_share;
    } else if (has_share) {
        site->known |= SITE_HAS_OTHER_CALLEES;
    }
    parser->open_list = NO_ITEM;
    return NULL;
}

static struct error *read_arms(struct parser *parser, struct slice *text, struct site *site)
{
    for (uint32_t share; take_millionths(text, &share); skip_spaces(text))
        TRY_ALLOCATE(VECTOR_PUSH(&parser->builder.rows, (struct row){.count = share}));
    return builder_take_rows(&parser->builder, &site->rows);
}

static bool take_state(struct slice *text, uint8_t *state)
{
    *state = take_prefix(text, "TRUE")    ? TRI_TRUE
             : take_prefix(text, "FALSE") ? TRI_FALSE
                                          : TRI_UNKNOWN;
    return *state || take_prefix(text, "UNKNOWN");
}

static struct error *read_site_value(struct parser *parser, enum item_kind item, struct slice text,
                                     struct site *site)
{
    static const struct site_kind *const kinds[] = {SITE_CALL, SITE_BRANCH, SITE_SWITCH, SITE_TRAP,
                                                    SITE_TRAP, SITE_TYPE,   SITE_TYPE};
    uint32_t share = 0;
    bool read = true;
    if (site->kind < SITE_CALL && kinds[item] < SITE_CALL && site->kind != kinds[item])
        return expected(parser, text.start, "one kind of site at a bci");
    site->kind = MIN_OF(site->kind, kinds[item]);
    if (item == EXECUTIONS) {
        site->known |= SITE_HAS_COUNT;
        read = take_unsigned(&text, &site->count);
    } else if (item == BRANCH) {
        site->known |= SITE_HAS_TAKEN;
        read = take_millionths(&text, &share);
        site->taken = share;
    } else if (item == SWITCH) {
        TRY(read_arms(parser, &text, site));
    } else if (item == EXCEPTION || item == NULL_SEEN) {
        read = take_state(&text, item == EXCEPTION ? &site->exception_seen : &site->null_seen);
    } else {
        parser->open_list = item;
        return read_row(parser, text);
    }
    return read && slice_is_empty(text) ? NULL : expected(parser, text.start, "a value");
}

static struct error *read_site_item(struct parser *parser, struct slice text)
{
    struct builder *builder = &parser->builder;
    const char *place = text.start;
    struct slice key;
    int item = take_until(&text, "@", &key) ? slice_find_word(key, item_keys) : -1;
    int32_t bci;
    if (item < 0 || !take_int32(&text, &bci) || bci < 0 || !take_prefix(&text, ":"))
        return expected(parser, place, "an item such as 'executionCount@BCI: N'");
    if (!builder->sites.length || builder->sites.items[builder->sites.length - 1].index < bci) {
        TRY_ALLOCATE(VECTOR_PUSH(&builder->sites, (struct site){.kind = SITE_TRAP, .index = bci}));
        parser->site_items = 0;
    }
    struct site *site = &builder->sites.items[builder->sites.length - 1];
    if (site->index != bci || parser->site_items & 1U << item)
        return expected(parser, place, "rising bcis; each method needs its own '===' header");
    parser->site_items |= 1U << item;
    skip_spaces(&text);
    return read_site_value(parser, (enum item_kind)item, text, site);
}

static struct error *read_reason(struct parser *parser, struct slice text)
{
    struct row reason = {0};
    struct slice number;
    if (!take_after_last(&text, ' ', &number) || !take_suffix(&text, ":") ||
        !take_unsigned(&number, &reason.count) || !slice_is_empty(number))
        return expected(parser, text.start, "'REASON: N'");
    TRY(builder_unescape(&parser->builder, text, &reason.name));
    TRY_ALLOCATE(VECTOR_PUSH(&parser->builder.rows, reason));
    return NULL;
}

static struct error *read_item(struct parser *parser, struct slice text)
{
    take_suffix(&text, ";");
    skip_spaces(&text);
    if (slice_is_empty(text))
        return NULL;
    if (!parser->block)
        start_block(parser, text.start);
    if (parser->open_list != NO_ITEM)
        return read_row(parser, text);
    if (parser->in_history)
        return read_reason(parser, text);
    if (take_prefix(&text, "canBeStaticallyBound: ")) {
        parser->info.statically_bound = (uint8_t)tristate_of(slice_equals(text, "true"));
        return slice_equals(text, "true") || slice_equals(text, "false")
                   ? NULL
                   : expected(parser, text.start, "true or false");
    }
    parser->in_history = slice_equals(text, "deoptimization history");
    return parser->in_history ? NULL : read_site_item(parser, text);
}

static struct error *load(struct input *input, const struct warnings *warnings,
                          struct profile *profile)
{
    (void)warnings;
    CLEANUP(parser_deinit)
    struct parser parser = {.builder = {.input = input, .profile = profile}, .open_list = NO_ITEM};
    TRY(input_check_conflict(input));
    TRY(jvm_state_source(&profile->arena, &profile->header.producer, SOURCE_JVMCI, true));
    for (struct slice rest = {find_start(input->text), input->text.end}, line;
         take_line(&rest, &line);) {
        TRY(input_check_line(input, line));
        if (take_prefix(&line, "=== "))
            TRY(read_header(&parser, &line));
        for (struct slice item; take_item(&line, "; ", &item);)
            TRY(read_item(&parser, item));
    }
    TRY(finish_block(&parser, input->text.end));
    size_t repeat;
    unsigned notes = 0;
    TRY(number_or_find_repeats(profile, &repeat));
    if (repeat == SIZE_MAX)
        return NULL;
    TRY(combine_equal_records(profile, &notes)); /* one class in two loaders */
    combine_as_one_run(profile);
    return NULL;
}

const struct input_format jvmci_input = {MARK_LINES, recognises, load};
