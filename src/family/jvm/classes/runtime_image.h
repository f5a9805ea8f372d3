/* The JDK's own class files, in the "jimage" file lib/modules. */
#pragma once

#include "base/buffer.h"
#include "base/slice.h"

/* Views of the file's parts. As {0}, it is an image that holds nothing. */
struct runtime_image {
    uint32_t slots; /* of the perfect hash table that `redirects` and `offsets` make up */
    struct slice redirects, offsets, locations, strings, resources;
};

/* Borrows `bytes`. If they are not a little-endian image of a known version, it holds nothing. */
struct runtime_image runtime_image_over(struct slice bytes);

/*
 * The class file of "java.lang.String", from whichever module has it. False if it is missing,
 * damaged or compressed, or if `scratch` has failed.
 */
bool runtime_image_find(const struct runtime_image *image, const char *class_name,
                        struct buffer *scratch, struct slice *bytes);
