/* A site: one place in a method, with what the VM saw there. A zeroed site knows nothing. */
#pragma once

#include "model/family.h"

/* Merging is a bitwise OR, so runs that disagree give TRI_VARIED, which counts as true. */
enum tristate { TRI_UNKNOWN = 0, TRI_FALSE = 1, TRI_TRUE = 2, TRI_VARIED = 3 };

/*
 * Bits of site.known. A number whose bit is clear is unknown, and is stored as 0. The bits are
 * stored in .profb files: add, never reorder.
 */
enum {
    SITE_HAS_COUNT = 1 << 0,
    SITE_HAS_TAKEN = 1 << 1,
    SITE_HAS_MORPHISM = 1 << 2,
    SITE_HAS_OTHER = 1 << 3,
    SITE_HAS_SPREAD = 1 << 4, /* the spreads and moments of the site and of its rows */
    SITE_HAS_OUT_OF = 1 << 5,
    SITE_HAS_FAILED = 1 << 6,
    SITE_HAS_OTHER_CALLEES = 1 << 7,
    SITE_HAS_VALUE = 1 << 8,
    SITE_HAS_ARRAY = 1 << 9,
    SITE_HAS_FLAGS = 1 << 10,
    SITE_HAS_LINE = 1 << 11,
};

/* Shares are in millionths. Only "never" is 0, and only "always" is SHARE_ALL. */
enum { SHARE_ALL = 1000000 };

/* A run adds to a site's spread only from this many samples; fewer would make it wide by chance. */
enum { SPREAD_MIN_SAMPLES = 100 };

/* The lowest and highest share that single runs showed. */
struct spread {
    uint32_t low, high;
};

/* The shares of single runs, added up. With their number, they give the mean and the variance. */
struct moments {
    uint64_t sum, squares;
};

struct row {
    const char *name;
    uint64_t count;
    struct spread spread;
    struct moments moments;
};

typedef SPAN(struct row) row_list;

struct site {
    /* Its shape: what the code says, and so the same in every run. */
    const struct site_kind *kind;
    const char *op; /* the operation with its operand: "invokeinterface Shop$Item.cost"; or NULL */
    int32_t index;  /* see site_kind.in_code; negative for the JVMCI markers in an .iprof */
    uint32_t line;  /* in the source, if the producer says */

    /* Its counters: what runs saw there. */
    uint32_t known;
    uint32_t morphism;
    uint64_t count; /* executions; at a type check, the objects that were profiled */
    uint64_t taken;
    uint64_t other;  /* samples whose type found no free row; read it with site_other() */
    uint64_t out_of; /* what the counts are parts of, if a source gave only probabilities */
    uint64_t failed; /* type checks that failed */
    uint64_t other_callees;
    row_list rows;    /* see site_kind.rows */
    row_list traps;   /* the VM's reasons by name, each with the number of runs that had it */
    row_list callees; /* the method profile, commonest first */

    /* How the share of `taken`, or else of `other`, differed between runs. */
    struct spread spread;
    struct moments moments;
    uint64_t moment_runs; /* the runs in these and the rows' moments; version 1 stored none */

    /* What runs saw there that is joined, and not counted. */
    const char *target; /* the function that a call reached; may be NULL */
    uint64_t flags;
    uint16_t value, array;  /* the lattice value of the site, and of the array that it accesses */
    uint8_t null_seen;      /* enum tristate */
    uint8_t exception_seen; /* enum tristate; if unknown, the method's exception_seen holds */
};

/* What files and reports give as the site's `op`: its operation, or else its target. */
static inline const char *site_shown_op(const struct site *site)
{
    return site->op ? site->op : site->target;
}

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

/* The same for a fraction that is not negative. */
static inline uint32_t share_of_fraction(double fraction)
{
    return fraction > 0 ? (uint32_t)MAX_OF(MIN_OF(fraction * SHARE_ALL + 0.5, SHARE_ALL), 1) : 0;
}

/* As strcmp(), with NULL first. */
int compare_optional_names(const char *a, const char *b);

uint64_t rows_total(row_list rows);
bool rows_all_named(row_list rows);

/* Whether an arm's name is only a number, which another recording may know the label for. */
bool arm_is_number(const char *name);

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

/* Clears `other` if site_other() can derive it, so that equal data is stored as equal bytes. */
void site_drop_derivable_other(struct site *site);

/* How many types the site is known to have seen: at least its rows, and one more for any others. */
uint32_t site_morphism(const struct site *site);

/* "Monomorphic", "Bimorphic", "Megamorphic", or "No types" for 0. */
const char *morphism_name(uint32_t morphism);

/* The share that the site's own spread is of, or else that of `row`. */
static inline uint32_t site_share(const struct site *site, const struct row *row)
{
    uint64_t part = row                             ? row->count
                    : site->kind->rows == ROWS_NONE ? site->taken
                                                    : site_other(site);
    return share_of(part, site_total(site));
}

/* Whether a site without SITE_HAS_SPREAD stands for `runs` runs that each had its shares. */
static inline bool site_spread_is_implied(const struct site *site, uint64_t runs)
{
    uint64_t samples = site->known & SITE_HAS_COUNT ? site->count : site_total(site);
    return site->kind->fields & SITE_HAS_SPREAD &&
           samples >= saturating_multiply(runs, SPREAD_MIN_SAMPLES);
}

static inline struct moments moments_of_equal_runs(uint32_t share, uint64_t runs)
{
    return (struct moments){saturating_multiply(runs, share),
                            saturating_multiply(runs, (uint64_t)share * share)};
}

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
    if (!site_spread_is_implied(site, runs))
        return false;
    spread->low = spread->high = site_share(site, row);
    return true;
}

/* The moments of the same share. Returns the number of runs in them, which may be 0. */
uint64_t site_moments(const struct site *site, uint64_t runs, const struct row *row,
                      struct moments *moments);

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
    return a->op == b->op && a->kind->rows != ROWS_ARMS ? 0 : site_compare_fully(a, b);
}
