#include "family/jvm/classes/class_store.h"

#include "base/path.h"
#include "family/jvm/classes/class_path.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* The folders META-INF/versions/N that are tried in a multi-release jar. */
enum { FIRST_RELEASE = 8, LAST_RELEASE = 64 };

struct error *class_store_init(struct class_store *store, const char *java_home)
{
    if (!java_home)
        return NULL;
    const char *path = path_join(&store->arena, java_home, "lib/modules");
    TRY_ALLOCATE(path);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;
    struct stat status;
    size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    const char *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (start != MAP_FAILED) {
        store->mapping = (struct slice){start, start + size};
        store->image = runtime_image_over(store->mapping);
    }
    return NULL;
}

void class_store_deinit(struct class_store *store)
{
    for (size_t i = 0; i < store->class_paths.capacity; i++) {
        const struct name_entry *entry = &store->class_paths.slots[i];
        if (entry->name && entry->pointer)
            class_path_deinit(entry->pointer);
    }
    if (store->mapping.start)
        munmap((void *)store->mapping.start, slice_length(store->mapping));
    name_table_deinit(&store->class_paths);
    name_table_deinit(&store->bodies);
    buffer_deinit(&store->scratch);
    arena_deinit(&store->arena);
}

static void put_url_path(struct buffer *path, struct slice url)
{
    while (!slice_is_empty(url)) {
        struct slice escape = {url.start, url.start + MIN_OF(slice_length(url), 3)};
        uint64_t byte;
        if (slice_length(escape) == 3 && take_prefix(&escape, "%") && take_hex(&escape, &byte) &&
            slice_is_empty(escape)) {
            put_char(path, (char)byte);
            url.start = escape.end;
        } else {
            put_char(path, *url.start++);
        }
    }
}

/* The folder or jar that a source names. It has no entry if the source is something else. */
static struct error *open_source(struct class_store *store, const char *source,
                                 struct class_path **result)
{
    CLEANUP(buffer_deinit) struct buffer path = {0};
    struct name_entry *entry = name_table_add(&store->class_paths, NULL, source, strlen(source));
    TRY_ALLOCATE(entry);
    *result = entry->pointer;
    if (*result)
        return NULL;
    TRY_ALLOCATE(*result = entry->pointer = arena_allocate(&store->arena, 1, sizeof **result));
    struct slice url = slice_of(source);
    if (take_prefix(&url, "jar:"))
        take_suffix(&url, "!/");
    if (take_prefix(&url, "file:"))
        put_url_path(&path, url);
    else if (*source == '/') /* the boot class path */
        put_string(&path, source);
    const char *text = buffer_string(&path);
    TRY(buffer_status(&path));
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

/* `release` is 0 for the plain place of the class. */
static struct error *read_from_path(struct class_store *store, struct class_path *class_path,
                                    const struct loaded_class *class, int release,
                                    struct class_body **body)
{
    CLEANUP(input_deinit) struct input input = {0};
    struct buffer *file = &store->scratch;
    file->length = 0;
    if (release)
        put_format(file, "META-INF/versions/%d/", release);
    for (const char *at = class->name; *at; at++)
        put_char(file, (char)(*at == '.' ? '/' : *at));
    put_string(file, ".class");
    TRY(class_path_read(class_path, buffer_string(file), &input));
    return input.name ? read_body(store, class, input.text, body) : NULL;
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
    if (!class_path || !class_path->entries.length)
        return NULL;
    TRY(read_from_path(store, class_path, class, 0, body));
    /* The checksum tells which release the JVM took from a multi-release jar. */
    for (int release = FIRST_RELEASE; release <= LAST_RELEASE && !*body; release++)
        TRY(read_from_path(store, class_path, class, release, body));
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
