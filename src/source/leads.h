/* Where to look next from a site: who calls its method, and where its types are made. */
#pragma once

#include "source/locate.h"

struct lead {
    const char *type;   /* what is made there; NULL for a caller */
    const char *method; /* the one that the place is in; may be NULL if there is a type */
    uint64_t calls;     /* of a caller, in one run */
    struct source_place place;
    bool is_constant; /* it is taken there, and made elsewhere */
    size_t more;      /* further places of its kind that are left out after it */
};

typedef VECTOR(struct lead) lead_list;

/* Adds the first few places that make the type, which a site of `user` saw. */
MUST_CHECK struct error *add_creations(struct locator *locator, const char *type,
                                       const struct profiling_info *user, lead_list *leads);

/* Adds the busiest few of the entries of a section of callers, which it reorders. */
MUST_CHECK struct error *add_callers(struct locator *locator, section_list callers, size_t most,
                                     lead_list *leads);

/* "Flat is created in Tolls.<clinit>", or "called 1,000 times a run from Tolls.main". */
void put_lead(struct buffer *out, const struct family *family, const struct lead *lead);

/* ", at Tolls.java:12", if the place is known. */
void put_place_after(struct buffer *out, const struct source_place *place);
