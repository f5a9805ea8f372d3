/* What the start of a -XX:LogFile says about the JVM that wrote it. */
#include "base/escape.h"
#include "family/jvm/c2/options.h"
#include "family/jvm/hotspot/dump.h"
#include "model/validate.h"

/* The log's <info> reads "OpenJDK 64-Bit Server VM (17.0.15+6) for linux-amd64 JRE ...". */
static struct error *read_vm(struct builder *builder, const struct jvm_log *log)
{
    struct arena *arena = &builder->profile->arena;
    struct producer *producer = &builder->profile->header.producer;
    struct slice rest = log->info, skipped, platform, processor;
    const char *name;
    if (slice_is_empty(log->release))
        return NULL;
    put_utf8(&builder->name, slice_is_empty(log->name) ? slice_of("HotSpot") : log->name);
    put_char(&builder->name, ' ');
    put_utf8(&builder->name, log->release);
    TRY(builder_take_name(builder, log->release.start, &name));
    TRY(producer_add(arena, &producer->vms, name));
    if (!take_until(&rest, ") for ", &skipped) || !take_item(&rest, " ", &platform) ||
        !take_after_last(&platform, '-', &processor) || slice_is_empty(processor))
        return NULL;
    put_utf8(&builder->name, processor);
    TRY(builder_take_name(builder, processor.start, &name));
    return producer_add(arena, &producer->architectures, architecture_name(name));
}

/*
 * Keeps the last of each flag that steers C2. At level 3, eight rows a site are an aid to
 * recording, and not what production has.
 */
static struct error *read_flags(struct builder *builder, const struct jvm_log *log)
{
    enum { MOST_FLAGS = 1000 };
    struct producer *producer = &builder->profile->header.producer;
    CLEANUP(vector_release) VECTOR(struct slice) flags = {0};
    CLEANUP(buffer_deinit) struct buffer plain = {0};
    jvm_log_put_text(&plain, log->arguments);
    struct slice rest = slice_of(buffer_string(&plain)), flag;
    TRY(buffer_status(&plain));
    while (flags.length < MOST_FLAGS && take_item(&rest, " ", &flag)) {
        if (!c2_heeds_flag(flag) ||
            (producer->mode == MODE_LEVEL3 && slice_equals(flag, "-XX:TypeProfileWidth=8")))
            continue;
        size_t at = 0;
        while (at < flags.length && !slice_same(c2_flag_name(flags.items[at]), c2_flag_name(flag)))
            at++;
        TRY_ALLOCATE(at < flags.length || VECTOR_PUSH(&flags, flag));
        flags.items[at] = flag;
    }
    FOR_EACH (kept, flags) {
        const char *name;
        put_utf8(&builder->name, *kept);
        TRY(builder_take_name(builder, log->arguments.start, &name));
        TRY(producer_add(&builder->profile->arena, &producer->flags, name));
    }
    return NULL;
}

/* An entry of the module path is a module, or a folder of modules, which may be jars or folders. */
static void put_module_path(struct buffer *out, const struct jvm_log *log)
{
    static const char *const endings[] = {"", "/*", "/*/"};
    struct slice path, entry;
    if (!jvm_log_argument(log, "--module-path=", &path))
        return;
    while (take_item(&path, ":", &entry)) {
        struct slice name = entry;
        for (size_t i = 0; i < (take_suffix(&name, ".jar") ? 1 : LENGTH_OF(endings));
             i++, name = entry) {
            jvm_log_put_text(out, entry);
            put_format(out, "%s:", endings[i]);
        }
    }
}

static struct error *read_class_path(struct builder *builder, const struct jvm_log *log)
{
    CLEANUP(vector_release) VECTOR(const char *) entries = {0};
    CLEANUP(buffer_deinit) struct buffer plain = {0};
    put_module_path(&plain, log);
    jvm_log_put_text(&plain, log->class_path);
    put_string(&plain, plain.length ? "" : ".");
    TRY(buffer_status(&plain));
    for (struct slice rest = buffer_slice(&plain), value; take_item(&rest, ":", &value);) {
        const char *entry;
        put_utf8(&builder->name, value);
        TRY(builder_take_name(builder, log->class_path.start, &entry));
        TRY_ALLOCATE(!*entry || VECTOR_PUSH(&entries, entry));
    }
    TRY_ALLOCATE(
        ARENA_COPY_LIST(&builder->profile->arena, &builder->profile->header.class_path, entries));
    return NULL;
}

struct error *dump_read_log_header(struct builder *builder, const struct jvm_log *log)
{
    struct profile_header *header = &builder->profile->header;
    struct slice value;
    uint64_t width = 0;
    TRY(read_vm(builder, log));
    if (slice_is_empty(log->arguments))
        return NULL;
    bool level3 = jvm_log_argument(log, "-XX:TieredStopAtLevel=", &value) &&
                  slice_equals(value, "3") && jvm_log_flag(log, "TieredCompilation", true);
    header->producer.mode = level3 ? MODE_LEVEL3 : MODE_TIERED;
    if (jvm_log_argument(log, "-XX:TypeProfileWidth=", &value) && take_unsigned(&value, &width))
        header->producer.type_width = (uint8_t)width;
    TRY(read_flags(builder, log));
    TRY(read_class_path(builder, log));
    return validate_header(header);
}
