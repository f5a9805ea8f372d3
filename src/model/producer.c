#include "model/producer.h"

#include "base/slice.h"
#include "model/names.h"

#include <fnmatch.h>

const char *const recording_mode_names[] = {"unknown", "level3", "tiered", "mixed", NULL};

const struct producer_list producer_lists[PRODUCER_LIST_COUNT] = {
    {"sources", "Source", offsetof(struct producer, sources)},
    {"vms", "VM", offsetof(struct producer, vms)},
    {"architectures", "Architecture", offsetof(struct producer, architectures)},
    {"flags", "Flags", offsetof(struct producer, flags)},
    {"records", "Records", offsetof(struct producer, records)},
};

struct error *producer_add(struct arena *arena, name_list *list, const char *name)
{
    return names_unite(arena, list, (name_list){&name, 1});
}

struct error *producer_state(struct arena *arena, struct producer *producer, const char *source,
                             const char *const *records)
{
    for (; *records; records++)
        TRY(producer_add(arena, &producer->records, *records));
    return source ? producer_add(arena, &producer->sources, source) : NULL;
}

static void keep_common(name_list *total, name_list part)
{
    size_t kept = 0;
    FOR_EACH (name, *total) {
        if (names_contain(part, *name))
            total->items[kept++] = *name;
    }
    total->length = kept;
}

/*
 * If only some runs state a fact, such as their VM, the list gains "unknown". Otherwise the merge
 * would claim that fact for all of them.
 */
static struct error *unite_stated(struct arena *arena, name_list *total, name_list part,
                                  bool is_first)
{
    bool one_is_silent = !is_first && !total->length != !part.length;
    TRY(names_unite(arena, total, part));
    return one_is_silent ? producer_add(arena, total, "unknown") : NULL;
}

struct error *producer_combine(struct arena *arena, struct producer *total,
                               const struct producer *part, bool is_first)
{
    total->mode |= part->mode;
    if (part->type_width && (!total->type_width || part->type_width < total->type_width))
        total->type_width = part->type_width;
    for (size_t i = 0; i < PRODUCER_LIST_COUNT; i++) {
        name_list *list = producer_member(total, &producer_lists[i]);
        if (list == &total->records && !is_first)
            keep_common(list, part->records);
        else if (list == &total->flags) /* none is what most runs have */
            TRY(names_unite(arena, list, part->flags));
        else
            TRY(unite_stated(arena, list, producer_get(part, &producer_lists[i]), is_first));
    }
    return NULL;
}

bool producers_count_differently(const struct producer *a, const struct producer *b)
{
    return producer_records(a, RECORDS_COUNTS) != producer_records(b, RECORDS_COUNTS) ||
           (a->sources.length && b->sources.length && !names_equal(a->sources, b->sources));
}

const char *architecture_name(const char *name)
{
    static const char *const aliases[][2] = {
        {"x86_64", "amd64"}, {"x86-64", "amd64"},   {"x64", "amd64"},
        {"i[3-6]86", "x86"}, {"aarch64", "arm64"},  {"armhf", "arm"},
        {"armel", "arm"},    {"armv[4-7]*", "arm"}, {"armv8[lb]", "arm"}};
    for (size_t i = 0; i < LENGTH_OF(aliases); i++) {
        if (fnmatch(aliases[i][0], name, 0) == 0)
            return aliases[i][1];
    }
    return name;
}

uint64_t vm_release(const char *vm)
{
    const char *space = strrchr(vm, ' ');
    struct slice version = slice_of(space ? space + 1 : vm);
    uint64_t release;
    return take_unsigned(&version, &release) ? release : 0;
}

bool producers_differ_in_release(const struct producer *a, const struct producer *b)
{
    FOR_EACH (ours, a->vms) {
        FOR_EACH (theirs, b->vms) {
            if (vm_release(*ours) == vm_release(*theirs))
                return false;
        }
    }
    return a->vms.length && b->vms.length;
}
