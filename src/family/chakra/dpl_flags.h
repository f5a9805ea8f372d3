/* The bits of site.flags in the chakra-dpl family. Merging is a bitwise OR. */
#pragma once

enum {
    /* SITE_FIELD, SITE_ELEM and SITE_STORE: the low byte is the engine's field flags. */
    DPL_FIELD_POLYMORPHIC = 16,

    /* SITE_ELEM, SITE_STORE and SITE_LENGTH: the engine's load or store bits, shifted by this. */
    DPL_ACCESS_SHIFT = 8,

    /* SITE_ARRAY_CREATION */
    DPL_ARRAY_NOT_INTS = 1,
    DPL_ARRAY_NOT_FLOATS = 2,

    /*
     * SITE_CALL_SITE and SITE_APPLY_TARGET: the engine's call bits, except that its polymorphic
     * bit is the target TARGET_MANY.
     */
    DPL_CALL_CONSTANT_ARGUMENTS = 0x1fff,
    DPL_CALL_NEW = 0x2000,
    DPL_CALL_NOT_INLINABLE = 0x4000,
    DPL_CALL_RECURSIVE = 0x10000,

    /* SITE_LOOP_IMPLICIT_CALLS */
    DPL_LOOP_FINISHED = 1,
    DPL_LOOP_LONG = 2,

    /* SITE_THIS */
    DPL_THIS_AS_PASSED = 1,
    DPL_THIS_CONVERTED = 2,

    /* SITE_FUNCTION */
    DPL_FUNCTION_POLYMORPHIC_FIELD = 1,
    DPL_FUNCTION_FIELD_CALL = 2,
};
