#include "load/format.h"

#include "packed/reader.h"
#include "packed/version1.h"

static struct error *load(struct input *input, const struct warnings *warnings,
                          struct profile *profile)
{
    (void)warnings;
    struct packed_file file;
    TRY(packed_file_open(&file, input->name, input->text));
    return file.version == 1 ? packed_read_version1(&file, profile)
                             : packed_read_all(&file, !input->needs_no_contexts, profile);
}

const struct input_format profb_input = {MARK_MAGIC, packed_recognises, load};
