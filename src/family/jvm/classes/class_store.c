#include "family/jvm/classes/class_store.h"

#include "base/path.h"
#include "family/jvm/classes/class_path.h"

#include <zlib.h>

struct error *class_store_init(struct class_store *store, const char *java_home)
{
    if (!java_home)
        return NULL;
    const char *path = path_join(&store->arena, java_home, "lib/modules");
    TRY_ALLOCATE(path);
    if (file_map(path, &store->mapping))
        store->image = runtime_image_over(store->mapping);
    return NULL;
}

void class_store_deinit(struct class_store *store)
{
    for (size_t i = 0; i < store->class_paths.capacity; i++) {
        const struct name_entry *entry = &store->class_paths.slots[i];
        if (entry->name && entry->pointer)
            class_path_deinit(entry->pointer);
    }
    file_unmap(store->mapping);
    name_table_deinit(&store->class_paths);
    name_table_deinit(&store->bodies);
    buffer_deinit(&store->scratch);
    arena_deinit(&store->arena);
}

/* Spring Boot writes "jar:file:/app.jar!/BOOT-INF/classes!/" or "jar:nested:/app.jar/!...". */
void put_source_path(struct buffer *path, const char *source)
{
    struct slice url = slice_of(source), outer;
    bool is_in_jar = take_prefix(&url, "jar:") || slice_find(url, ".jar!/");
    bool is_nested = take_prefix(&url, "nested:");
    if ((is_in_jar || is_nested) && take_until(&url, is_nested ? "/!" : "!/", &outer))
        url = outer;
    if (is_nested || take_prefix(&url, "file:"))
        put_url_path(path, url);
    else if (*source == '/') /* the boot class path */
        put_string(path, source);
}

/* The result has no entry if the source names no file. */
static struct error *open_source(struct class_store *store, const char *source,
                                 struct class_path **result)
{
    CLEANUP(buffer_deinit) struct buffer path = {0};
    put_source_path(&path, source);
    const char *text = buffer_string(&path);
    TRY(buffer_status(&path));
    struct name_entry *entry =
        name_table_add(&store->class_paths, &store->arena, text, path.length);
    TRY_ALLOCATE(entry);
    *result = entry->pointer;
    if (*result)
        return NULL;
    TRY_ALLOCATE(*result = entry->pointer = arena_allocate(&store->arena, 1, sizeof **result));
    return *text ? class_path_add(*result, text, false) : NULL;
}

static bool is_what_was_loaded(const struct loaded_class *class, struct slice bytes)
{
    return !class->has_checksum ||
           crc32_z(0, (const Bytef *)bytes.start, slice_length(bytes)) == class->checksum;
}

/* Leaves `body` alone if the bytes are another version of the class. */
static struct error *read_body(struct class_store *store, const struct loaded_class *class,
                               struct slice bytes, struct class_body **body)
{
    if (!is_what_was_loaded(class, bytes))
        return NULL;
    struct class_body *read = arena_allocate(&store->arena, 1, sizeof *read);
    TRY_ALLOCATE(read);
    TRY(class_body_read(&store->arena, bytes, class->name, class->is_trusted, read));
    *body = read;
    return NULL;
}

static struct error *find_body(struct class_store *store, const struct loaded_class *class,
                               struct class_body **body)
{
    struct slice source = slice_of(class->source), bytes;
    if (slice_starts_with(source, "jrt:") || slice_starts_with(source, "shared objects file")) {
        bool found = runtime_image_find(&store->image, class->name, &store->scratch, &bytes);
        return found ? read_body(store, class, bytes, body) : NULL;
    }
    struct class_path *class_path = NULL;
    TRY(open_source(store, class->source, &class_path));
    /* The checksum tells which copy the JVM took, as from a multi-release jar. */
    for (struct class_search search = {0}; class_path && !*body;) {
        CLEANUP(input_deinit) struct input input = {0};
        TRY(class_path_next(class_path, slice_of(class->name), &search, &input));
        if (!input.name)
            break;
        TRY(read_body(store, class, input.text, body));
    }
    return NULL;
}

static struct error *share_body(struct class_store *store, struct loaded_class *class)
{
    struct buffer *key = &store->scratch;
    key->length = 0;
    put_string(key, class->name);
    put_bytes(key, &class->checksum, sizeof class->checksum);
    put_char(key, (char)class->is_trusted);
    TRY(buffer_status(key));
    struct name_entry *entry =
        name_table_add(&store->bodies, &store->arena, key->data, key->length);
    TRY_ALLOCATE(entry);
    struct class_body *body = entry->pointer;
    if (!body)
        TRY(find_body(store, class, &body));
    class->body = entry->pointer = body;
    return NULL;
}

const struct class_body *class_store_body(struct class_store *store, struct loaded_class *class)
{
    if (class->was_sought || !class->source)
        return class->body;
    class->was_sought = true;
    struct error *error = share_body(store, class);
    store->out_of_memory |= store->scratch.failed || (error && error_is_no_memory(error));
    error_destroy(error);
    return class->body;
}
