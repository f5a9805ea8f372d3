#include "suite/expectation.h"

enum { METHOD, OP, IS, ALLOCATIONS, EXCEPTIONS };

static struct error *read_limit(struct document *document, double *limit)
{
    TRY(document_real(document, limit));
    return *limit >= 0 ? NULL
                       : document_error(document, document_place(document),
                                        "the most for each call is a number from 0 up");
}

static struct error *read_expectation(struct document *document, struct arena *arena,
                                      struct expectation *expectation)
{
    static const char *const keys[] = {"method", "op", "is", "allocations", "exceptions", NULL};
    static const char *const properties[] = {"monomorphic", "bimorphic", "inlined", NULL};
    struct mapping mapping;
    int property = 0;
    *expectation = (struct expectation){.allocations = -1, .exceptions = -1};
    TRY(document_mapping(document, keys, &mapping));
    for (int key; document_next_key(document, &mapping, &key);) {
        if (key == IS)
            TRY(document_choice(document, properties, &property));
        else if (key == METHOD || key == OP)
            TRY(document_string(document, arena,
                                key == OP ? &expectation->op : &expectation->method));
        else
            TRY(read_limit(document, key == ALLOCATIONS ? &expectation->allocations
                                                        : &expectation->exceptions));
    }
    TRY(document_require(document, &mapping, 1 << METHOD));
    expectation->has_property = mapping.seen & 1 << IS;
    expectation->property = (enum site_property)property;
    if (!(mapping.seen >> IS))
        return document_error(document, mapping.place,
                              "an expectation needs 'is', 'allocations' or 'exceptions'");
    if (expectation->op && !expectation->has_property)
        return document_error(document, mapping.place,
                              "'op' chooses the sites for 'is'; a limit is for the whole method");
    return NULL;
}

struct error *expectations_read(struct document *document, struct arena *arena,
                                expectation_list *expectations)
{
    CLEANUP(vector_release) VECTOR(struct expectation) list = {0};
    TRY(document_sequence(document));
    for (struct expectation expectation; document_next_item(document);) {
        TRY(read_expectation(document, arena, &expectation));
        TRY_ALLOCATE(VECTOR_PUSH(&list, expectation));
    }
    TRY_ALLOCATE(ARENA_COPY_LIST(arena, expectations, list));
    return document_status(document);
}
