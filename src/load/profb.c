#include "load/format.h"

#include "packed/reader.h"

static struct error *load(struct input *input, const struct warnings *warnings,
                          struct profile *profile)
{
    (void)warnings;
    size_t length = slice_length(input->text);
    const char *bytes = arena_text(&profile->arena, input->text.start, length);
    TRY_ALLOCATE(bytes);
    return packed_read_all(input->name, (struct slice){bytes, bytes + length}, profile);
}

const struct input_format profb_input = {MARK_MAGIC, packed_recognises, load};
