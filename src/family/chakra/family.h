/*
 * ChakraCore's profiles, which join values and count nothing. There are two families, since the old
 * engine's baseline text and the current engine's .dpl number their value types differently.
 */
#pragma once

#include "model/profile.h"

extern const struct family chakra_family, chakra_dpl_family;
#define FAMILY_CHAKRA (&chakra_family)
#define FAMILY_CHAKRA_DPL (&chakra_dpl_family)

/* A site's index is its slot. The engine's text has the first five kinds, and a .dpl has all. */
enum { CHAKRA_TEXT_KIND_COUNT = 5, CHAKRA_KIND_COUNT = 16 };
extern const struct site_kind chakra_kinds[CHAKRA_KIND_COUNT];
#define SITE_RETURN (&chakra_kinds[0])
#define SITE_ELEM (&chakra_kinds[1])
#define SITE_PARAM (&chakra_kinds[2])
#define SITE_IMPLICIT_CALLS                                                                        \
    (&chakra_kinds[3]) /* one a function, in the slot after its parameters */
#define SITE_LOOP_IMPLICIT_CALLS (&chakra_kinds[4])
#define SITE_LENGTH (&chakra_kinds[5])
#define SITE_STORE (&chakra_kinds[6])
#define SITE_ARRAY_CREATION (&chakra_kinds[7])
#define SITE_FIELD (&chakra_kinds[8])
#define SITE_CLOSURE (&chakra_kinds[9])
#define SITE_CALL_SITE (&chakra_kinds[10])
#define SITE_APPLY_TARGET (&chakra_kinds[11])
#define SITE_DIVIDE (&chakra_kinds[12])
#define SITE_SWITCH_OPERAND (&chakra_kinds[13])
#define SITE_THIS (&chakra_kinds[14])
#define SITE_FUNCTION (&chakra_kinds[15])

/* A call site's target when it had several. */
#define TARGET_MANY "many"

/* What a site's `value` is. */
enum site_value_kind { VALUE_NONE, VALUE_TYPE, VALUE_IMPLICIT_CALLS };
enum site_value_kind value_kind_of(const struct site_kind *kind);

/* The parts of the families' rows that other files of this folder hold. */
extern const struct baseline_syntax chakra_baseline_syntax, dpl_baseline_syntax;
extern const struct input_format dpl_input;
MUST_CHECK struct error *chakra_state_producer(struct profile *profile);
