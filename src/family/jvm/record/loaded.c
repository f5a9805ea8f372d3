#include "family/jvm/record/loaded.h"

#include "base/path.h"
#include "family/jvm/classes/class_store.h"
#include "family/jvm/name.h"

#include <endian.h>

/*
 * Proxies and mocks have a random name or order of methods, and follow from code that does count.
 * A class from any other generator counts: it may be the user's code, and a digest that varies only
 * fails to show that nothing changed.
 */
static bool is_generated(const struct loaded_class *class)
{
    struct slice name = slice_of(class->name);
    return !class->source || !strcmp(class->source, "__dynamic_proxy__") ||
           slice_starts_with(name, "com.sun.proxy.") || jvm_class_is_stand_in(name) ||
           slice_find(name, "$Hibernate");
}

/* jlink puts a program's modules into the JDK's image, and an archive for CDS may hold any class.
 */
static bool is_of_jdk(const struct loaded_class *class)
{
    struct slice source = slice_of(class->source);
    if (take_prefix(&source, "jrt:/"))
        return slice_starts_with(source, "java.") || slice_starts_with(source, "jdk.");
    if (slice_starts_with(source, "file:") || slice_starts_with(source, "/"))
        return false;
    return class->is_trusted || jvm_name_is_platform(class->name);
}

/* A source is a folder, a jar, or a file that was compiled in memory, as by `java Main.java`. */
static struct error *add_origin(const struct loaded_class *class, struct name_table *seen,
                                struct loaded_code *code)
{
    CLEANUP(buffer_deinit) struct buffer path = {0};
    struct name_entry *entry = name_table_add(seen, NULL, class->source, strlen(class->source));
    TRY_ALLOCATE(entry);
    if (entry->number)
        return NULL;
    put_source_path(&path, class->source);
    const char *text = buffer_string(&path);
    TRY(buffer_status(&path));
    if (!*text || path_is_file(text)) {
        struct slice name = slice_of(text);
        entry->number = true;
        return take_suffix(&name, ".java") ? loaded_code_add_file(code, text)
                                           : loaded_code_add_path(code, text);
    }
    put_char(&path, '/');
    for (const char *at = class->name; *at; at++)
        put_char(&path, (char)(*at == '.' ? '/' : *at));
    put_string(&path, ".class");
    text = buffer_string(&path);
    TRY(buffer_status(&path));
    return loaded_code_add_path(code, text);
}

struct error *jvm_add_loaded(const struct class_log *log, struct loaded_code *code)
{
    CLEANUP(name_table_deinit) struct name_table seen = {0}; /* the sources that are one file */
    code->is_incomplete |= !log || !log->by_name.length || log->lacks_entries;
    for (size_t i = 0; log && i < log->by_name.capacity; i++) {
        const struct name_entry *entry = &log->by_name.slots[i];
        for (const struct loaded_class *class = entry->name ? entry->pointer : NULL; class;
             class = class->namesake) {
            if (is_generated(class) || is_of_jdk(class))
                continue;
            uint32_t checksum = htole32(class->checksum);
            const char *bytes = (const char *)&checksum;
            code->is_incomplete |= !class->has_checksum;
            TRY(loaded_code_add(code, slice_of(class->name),
                                (struct slice){bytes, bytes + sizeof checksum}));
            TRY(add_origin(class, &seen, code));
        }
    }
    return NULL;
}
