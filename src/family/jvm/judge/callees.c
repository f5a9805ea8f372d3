#include "family/jvm/judge/callees.h"

#include "family/jvm/judge/stages.h"
#include "family/jvm/name.h"

struct link {
    struct callee *callee;
    struct link *next;
};

static const struct slice any = {"", ""};

void callee_index_deinit(struct callee_index *index)
{
    name_table_deinit(&index->lists);
    buffer_deinit(&index->key);
    vector_release(&index->found);
    arena_deinit(&index->arena);
}

static struct error *spell_key(struct buffer *key, struct slice holder, struct slice member)
{
    key->length = 0;
    put_slice(key, holder);
    put_char(key, ' ');
    put_slice(key, member);
    return buffer_status(key);
}

static struct error *add_link(struct callee_index *index, struct slice holder, struct slice member,
                              struct callee *callee)
{
    TRY(spell_key(&index->key, holder, member));
    struct name_entry *list =
        name_table_add(&index->lists, &index->arena, index->key.data, index->key.length);
    TRY_ALLOCATE(list &&
                 (list->pointer = arena_copy(&index->arena, &(struct link){callee, list->pointer},
                                             1, sizeof(struct link))));
    return NULL;
}

struct error *callee_index_add(struct callee_index *index, struct change *change)
{
    struct jvm_method_name name;
    if (!jvm_name_split(change->method, &name))
        return NULL;
    struct callee *callee = arena_allocate(&index->arena, 1, sizeof *callee);
    TRY_ALLOCATE(callee);
    callee->change = change;
    TRY(add_link(index, name.holder, name.name, callee));
    TRY(add_link(index, name.holder, any, callee));
    return add_link(index, any, name.name, callee);
}

/* Those that have got a cause leave the list, so that many findings do not each walk past them. */
static struct error *collect(struct callee_index *index, struct slice holder, struct slice member)
{
    TRY(spell_key(&index->key, holder, member));
    struct name_entry *list = name_table_find(&index->lists, index->key.data, index->key.length);
    struct link head = {NULL, list ? list->pointer : NULL};
    for (struct link *previous = &head; previous->next;) {
        struct callee *callee = previous->next->callee;
        if (callee->change->cause) {
            previous->next = previous->next->next;
            continue;
        }
        TRY_ALLOCATE(callee->last_search == index->searches || VECTOR_PUSH(&index->found, callee));
        callee->last_search = index->searches;
        previous = previous->next;
    }
    if (list)
        list->pointer = head.next;
    return NULL;
}

static void start_search(struct callee_index *index)
{
    index->found.length = 0;
    index->searches++;
}

/* Goes by the op's member name and the receivers seen, since the class hierarchy is unknown. */
struct error *find_callees_of(struct callee_index *index, const struct site *site)
{
    struct slice member = any;
    start_search(index);
    if (!site || !jvm_site_is_call(site))
        return NULL;
    if (site->op) {
        struct slice holder = slice_of(site->op), opcode;
        if (!take_until(&holder, " ", &opcode) || !take_after_last(&holder, '.', &member))
            return NULL;
        TRY(collect(index, site_other(site) ? any : holder, member));
    }
    FOR_EACH (row, site->rows)
        TRY(collect(index, row_name_unnumbered(row->name), member));
    return NULL;
}

struct error *find_callees_named(struct callee_index *index, const char *method)
{
    struct jvm_method_name name;
    start_search(index);
    return jvm_name_split(method, &name) ? collect(index, name.holder, name.name) : NULL;
}
