/*
 * An entry is two lines, and lines about other things may stand between entries:
 *   pkg.Name source: file:/app/classes/
 *    klass: 0x10 super: 0x8 interfaces: 0x4 loader: [loader data: 0x2 ...] bytes: 9 checksum: 1f
 * If class+init is logged as well, there may later be:
 *   7 Initializing 'pkg/Name'(no method) (0x10) by thread "main"
 */
#include "family/jvm/classes/class_log.h"

#include "base/escape.h"
#include "family/jvm/name.h"

#define SOURCE " source: "

enum { MOST_DEPTH = 512 }; /* bounds the walk from a class to java.lang.Object */

struct log_reader {
    struct class_log *log;
    struct buffer text, name;
    VECTOR(struct loaded_class *) interfaces;
    struct name_table initialised; /* the names of those classes, by address */
    struct arena arena;
};

static void log_reader_deinit(struct log_reader *reader)
{
    buffer_deinit(&reader->text);
    buffer_deinit(&reader->name);
    vector_release(&reader->interfaces);
    name_table_deinit(&reader->initialised);
    arena_deinit(&reader->arena);
}

static bool take_address(struct slice *line, const char *label, uint64_t *address)
{
    return take_prefix(line, label) && take_prefix(line, " 0x") && take_hex(line, address);
}

static void *find_by_address(const struct name_table *table, uint64_t address)
{
    const struct name_entry *entry = name_table_find(table, (const char *)&address, sizeof address);
    return entry ? entry->pointer : NULL;
}

/*
 * Flight Recorder replaces each event class just after it is logged, even when it is not recording,
 * and any program that starts a process loads some. Only the line that initialises the replacement
 * tells whose the new address is.
 */
static struct loaded_class *class_at(const struct log_reader *reader, uint64_t address)
{
    struct loaded_class *class = find_by_address(&reader->log->by_address, address);
    const char *name = class ? NULL : find_by_address(&reader->initialised, address);
    struct loaded_class *replaced = name ? class_log_find(reader->log, slice_of(name)) : NULL;
    return replaced && !replaced->namesake ? replaced : class;
}

static struct loaded_class *find_supertype(const struct log_reader *reader, uint64_t address,
                                           struct loaded_class *class)
{
    struct loaded_class *super = class_at(reader, address);
    if (super && super->depth >= MOST_DEPTH)
        super = NULL;
    class->lacks_supers |= !super || super->lacks_supers;
    return super;
}

static struct error *read_supertypes(struct log_reader *reader, struct slice *line,
                                     struct loaded_class *class)
{
    struct class_log *log = reader->log;
    uint64_t address = 0;
    class->lacks_supers |= !take_address(line, " super:", &address);
    class->super = address ? find_supertype(reader, address, class) : NULL;
    if (class->super) {
        class->depth = class->super->depth + 1;
        class->next_sibling = class->super->first_subclass;
        class->super->first_subclass = class;
    }
    reader->interfaces.length = 0;
    take_prefix(line, " interfaces:");
    while (take_address(line, "", &address)) {
        struct loaded_class *interface = find_supertype(reader, address, class);
        if (!interface)
            continue;
        struct subtype_link *link = arena_allocate(&log->arena, 1, sizeof *link);
        TRY_ALLOCATE(link && VECTOR_PUSH(&reader->interfaces, interface));
        *link = (struct subtype_link){class, interface->first_implementor};
        interface->first_implementor = link;
        interface->is_implemented = true;
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(&log->arena, &class->interfaces, reader->interfaces));
    return NULL;
}

static void read_loader(struct slice line, struct loaded_class *class)
{
    struct slice loader = line;
    uint64_t checksum;
    class->lacks_supers |= !take_address(&line, " loader: [loader data:", &class->loader);
    class->has_checksum = take_until(&line, " checksum: ", &loader) && take_hex(&line, &checksum);
    class->checksum = class->has_checksum ? (uint32_t)checksum : 0;
    class->is_trusted = slice_find(loader, " of 'bootstrap'") ||
                        slice_find(loader, "jdk/internal/loader/ClassLoaders$PlatformClassLoader");
}

static struct error *read_name(struct log_reader *reader, struct slice name, struct slice source,
                               struct loaded_class *class)
{
    struct class_log *log = reader->log;
    reader->text.length = reader->name.length = 0;
    put_utf8(&reader->text, name);
    put_jvm_class(&reader->name, buffer_slice(&reader->text));
    struct slice spelled = buffer_slice(&reader->name);
    TRY_ALLOCATE(!reader->text.failed && !reader->name.failed);
    struct name_entry *entry =
        name_table_add(&log->by_name, &log->arena, spelled.start, slice_length(spelled));
    TRY_ALLOCATE(entry);
    class->name = entry->name;
    class->namesake = entry->pointer;
    entry->pointer = class;
    if (!slice_find(name, "/"))
        TRY_ALLOCATE(class->source = name_table_intern(&log->sources, &log->arena, source.start,
                                                       slice_length(source)));
    return NULL;
}

static struct error *read_entry(struct log_reader *reader, struct slice heading, struct slice line)
{
    struct class_log *log = reader->log;
    struct slice name = heading, source = heading;
    uint64_t address = 0;
    if (!take_until(&source, SOURCE, &name))
        source.start = source.end;
    if (slice_equals(source, "__VM_RedefineClasses__")) /* new code for a class that is listed */
        return NULL;
    struct loaded_class *class = arena_allocate(&log->arena, 1, sizeof *class);
    TRY_ALLOCATE(class);
    class->lacks_supers = !take_address(&line, " klass:", &address);
    TRY(read_name(reader, name, source, class));
    TRY(read_supertypes(reader, &line, class));
    read_loader(line, class);
    log->has_gaps |= class->lacks_supers;
    /* The address of a class that was unloaded may be used again, so the latest wins. */
    struct name_entry *entry =
        name_table_add(&log->by_address, &log->arena, (const char *)&address, sizeof address);
    TRY_ALLOCATE(entry);
    entry->pointer = class;
    return NULL;
}

static bool read_initialisation(struct slice line, struct slice *name, uint64_t *address)
{
    struct slice between;
    return take_unsigned(&line, address) && take_prefix(&line, " Initializing '") &&
           take_until(&line, "'", name) && take_until(&line, " (0x", &between) &&
           take_hex(&line, address);
}

static struct error *list_initialised(struct log_reader *reader, struct slice text)
{
    uint64_t address;
    for (struct slice line, name; take_line(&text, &line);) {
        if (!read_initialisation(line, &name, &address))
            continue;
        struct name_entry *entry = name_table_add(&reader->initialised, &reader->arena,
                                                  (const char *)&address, sizeof address);
        const char *spelled;
        TRY_ALLOCATE(entry);
        reader->name.length = 0;
        put_jvm_class(&reader->name, name);
        TRY(buffer_take(&reader->name, &reader->arena, &spelled));
        entry->pointer = (void *)spelled;
    }
    return NULL;
}

static void note_initialisation(struct log_reader *reader, struct slice line)
{
    struct slice name;
    uint64_t address;
    struct loaded_class *class =
        read_initialisation(line, &name, &address) ? class_at(reader, address) : NULL;
    if (class)
        reader->log->lists_initialisations = class->is_initialised = true;
}

struct error *class_log_read(struct class_log *log, struct slice text)
{
    CLEANUP(log_reader_deinit) struct log_reader reader = {.log = log};
    struct slice heading = slice_of(""), line;
    TRY(list_initialised(&reader, text));
    while (take_line(&text, &line)) {
        if (slice_starts_with(line, " klass:")) {
            TRY(read_entry(&reader, heading, line));
            heading = slice_of("");
        } else {
            log->lacks_entries |= slice_find(heading, SOURCE) != NULL;
            heading = line;
            note_initialisation(&reader, line);
        }
    }
    log->lacks_entries |= slice_find(heading, SOURCE) != NULL;
    log->has_gaps |= log->lacks_entries;
    return NULL;
}

void class_log_deinit(struct class_log *log)
{
    name_table_deinit(&log->by_name);
    name_table_deinit(&log->by_address);
    name_table_deinit(&log->sources);
    arena_deinit(&log->arena);
}

struct loaded_class *class_log_find(const struct class_log *log, struct slice name)
{
    const char *lambda = slice_find(name, "$$Lambda@");
    if (lambda)
        name.end = lambda + strlen("$$Lambda");
    const struct name_entry *entry = name_table_find(&log->by_name, name.start, slice_length(name));
    return entry ? entry->pointer : NULL;
}
