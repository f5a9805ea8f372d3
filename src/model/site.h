/* A site: one place in a method, with what the VM saw there. A zeroed site knows nothing. */
#pragma once

#include "base/common.h"

/* The numbers of these enums and bits are stored in .profb files: add, never reorder. */

enum site_kind {
    /* JVM; `index` is the bci */
    SITE_BRANCH, /* also a goto, which is always taken */
    SITE_SWITCH,
    SITE_TYPE, /* a virtual or interface call, or a type check */
    SITE_CALL, /* a static, special or dynamic call: only a count */
    SITE_TRAP, /* any other bytecode, once it has trapped or thrown */
    /* ChakraCore; `index` is the slot */
    SITE_RETURN,
    SITE_ELEM,
    SITE_PARAM,
    SITE_IMPLICIT_CALLS,
    SITE_LOOP_IMPLICIT_CALLS,
    /* only in a .dpl */
    SITE_LENGTH,
    SITE_STORE,
    SITE_ARRAY_CREATION,
    SITE_FIELD,
    SITE_CLOSURE,
    SITE_CALL_SITE,
    SITE_APPLY_TARGET,
    SITE_DIVIDE,
    SITE_SWITCH_OPERAND,
    SITE_THIS,
    SITE_FUNCTION,
    SITE_KIND_COUNT
};

/* Merging is a bitwise OR, so runs that disagree give TRI_VARIED, which counts as true. */
enum tristate { TRI_UNKNOWN = 0, TRI_FALSE = 1, TRI_TRUE = 2, TRI_VARIED = 3 };

/* Bits of site.known. A number whose bit is clear is unknown, and is stored as 0. */
enum {
    SITE_HAS_COUNT = 1 << 0,
    SITE_HAS_TAKEN = 1 << 1,
    SITE_HAS_MORPHISM = 1 << 2,
    SITE_HAS_OTHER = 1 << 3,
    SITE_HAS_SPREAD = 1 << 4, /* site.spread, and the spread of each of site.rows */
    SITE_HAS_OUT_OF = 1 << 5,
    SITE_HAS_FAILED = 1 << 6,
    SITE_HAS_OTHER_CALLEES = 1 << 7,
    SITE_HAS_VALUE = 1 << 8,
    SITE_HAS_ARRAY = 1 << 9,
    SITE_HAS_FLAGS = 1 << 10,
};

/* Shares are in millionths. Only "never" is 0, and only "always" is SHARE_ALL. */
enum { SHARE_ALL = 1000000 };

/* A run adds to a site's spread only from this many samples; fewer would make it wide by chance. */
enum { SPREAD_MIN_SAMPLES = 100 };

/* The lowest and highest share that single runs showed. */
struct spread {
    uint32_t low, high;
};

struct row {
    const char *name;
    uint64_t count;
    struct spread spread;
};

typedef SPAN(struct row) row_list;

/* A .dpl call site's target when it had several. */
#define TARGET_MANY "many"

struct site {
    int32_t index; /* negative for the JVMCI markers in an .iprof */
    uint8_t kind;
    uint8_t null_seen;      /* enum tristate */
    uint8_t exception_seen; /* enum tristate; if unknown, the method's exception_seen holds */
    uint16_t known;
    uint32_t morphism;
    uint16_t value, array; /* ChakraCore: a value type or implicit call flags; the array's type */

    /*
     * JVM: the opcode as the class file has it, and its operand without a descriptor
     * ("invokeinterface Shop$Item.cost"). In a .dpl: the call's target. NULL if unknown.
     */
    const char *op;

    uint64_t count; /* executions; at a type check, the objects that were profiled */
    uint64_t taken;
    uint64_t other;       /* samples whose type found no free row; read it with site_other() */
    struct spread spread; /* of `taken`, or of `other` */

    /*
     * SITE_TYPE: types, commonest first, with distinct names. SITE_SWITCH: arms, the default last;
     * their names are all NULL or all labels ("3", "default").
     */
    row_list rows;

    row_list traps;   /* HotSpot's reasons by name, each with the number of runs that had it */
    row_list callees; /* the method profile, commonest first */
    uint64_t other_callees;

    /* What taken, other, rows and callees are parts of, if a source gave only probabilities. */
    uint64_t out_of;

    union {
        uint64_t failed; /* up to JDK 21: known where a check failed, or its rows are full */
        uint64_t flags;  /* .dpl: see model/dpl_flags.h */
    };
};

enum site_value_kind { VALUE_NONE, VALUE_TYPE, VALUE_IMPLICIT_CALLS };

struct site_kind_info {
    const char *name;    /* in the schema */
    const char *heading; /* in a baseline */
    const char *label;   /* in a sentence: "Elem" */
    unsigned families;   /* bit n: enum family n has this kind */
    unsigned fields;     /* the SITE_HAS_ bits that apply */
    enum site_value_kind value_kind;
};

extern const struct site_kind_info site_kinds[SITE_KIND_COUNT];

static inline enum tristate tristate_of(bool value)
{
    return value ? TRI_TRUE : TRI_FALSE;
}

static inline bool tristate_is_true(unsigned state)
{
    return state & TRI_TRUE;
}

/* `part` of `total` in millionths; 0 if the total is 0. */
static inline uint32_t share_of(uint64_t part, uint64_t total)
{
    if (!part || !total)
        return 0;
    if (part >= total)
        return SHARE_ALL;
    uint32_t share = (uint32_t)((double)part / (double)total * SHARE_ALL + 0.5);
    return MAX_OF(MIN_OF(share, SHARE_ALL - 1), 1);
}

uint64_t rows_total(row_list rows);
bool rows_all_named(row_list rows);
const struct row *rows_find(row_list rows, const char *name);

/* Commonest first; rows with equal counts keep their order, as they do in JVMCI. */
void rows_sort_by_count(row_list rows);
void rows_sort_by_name(row_list rows);

/* Commonest first, then by name, so that the order of arrival plays no part. */
void rows_rank(row_list rows);

/* The denominator of the site's probabilities. */
static inline uint64_t site_total(const struct site *site)
{
    if (site->known & SITE_HAS_OUT_OF)
        return site->out_of;
    if (site->known & SITE_HAS_COUNT)
        return site->count;
    return saturating_add(rows_total(site->rows), site->other);
}

/*
 * Samples of types that have no row. Less than the total minus the rows where a call binds
 * statically, since HotSpot counts such calls without looking at the receiver.
 */
uint64_t site_other(const struct site *site);

/*
 * Clears `other` and its bit if site_other() gives the same without, so that equal data has one
 * form.
 */
void site_drop_derivable_other(struct site *site);

/* How many types the site is known to have seen: at least its rows, and one more for any others. */
uint32_t site_morphism(const struct site *site);

/* "Monomorphic", "Bimorphic", "Megamorphic", or "No types" for 0. */
const char *morphism_name(uint32_t morphism);

/* A sound branch with only its two counts. Most sites are, and get quicker treatment. */
static inline bool site_is_plain_branch(const struct site *site)
{
    return site->kind == SITE_BRANCH && site->known == (SITE_HAS_COUNT | SITE_HAS_TAKEN) &&
           site->taken <= site->count &&
           !(site->rows.length | site->traps.length | site->callees.length) &&
           (!site->op || *site->op);
}

static inline bool site_is_jvm(const struct site *site)
{
    return site->kind <= SITE_TRAP;
}

bool site_is_goto(const struct site *site);
bool site_is_type_check(const struct site *site);

/*
 * The spread of `row`, or with NULL that of `taken` or `other`, for a method seen in `runs` runs.
 * It is not stored when every run had the overall share. False if no run had enough samples.
 */
static inline bool site_spread(const struct site *site, uint64_t runs, const struct row *row,
                               struct spread *spread)
{
    if (site->known & SITE_HAS_SPREAD) {
        *spread = row ? row->spread : site->spread;
        return true;
    }
    uint64_t total = site_total(site);
    uint64_t samples = site->known & SITE_HAS_COUNT ? site->count : total;
    if (!(site_kinds[site->kind].fields & SITE_HAS_SPREAD) ||
        samples < saturating_multiply(runs, SPREAD_MIN_SAMPLES))
        return false;
    uint64_t part = row ? row->count : site->kind == SITE_BRANCH ? site->taken : site_other(site);
    spread->low = spread->high = share_of(part, total);
    return true;
}

void site_forget_spread(struct site *site);

int site_compare_fully(const struct site *a, const struct site *b);

/*
 * Orders a method's sites. Zero if they are the same place in the same code, so that they can add.
 */
static inline int site_compare(const struct site *a, const struct site *b)
{
    if (a->kind != b->kind)
        return site_compare_fully(a, b);
    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    return a->op == b->op && a->kind != SITE_SWITCH ? 0 : site_compare_fully(a, b);
}
