#include "base/mapped_file.h"

#include <sys/mman.h>
#include <sys/stat.h>

bool mapped_file_open(struct mapped_file *mapping, int descriptor, size_t most)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
        (uint64_t)status.st_size > most)
        return false;
    const char *start = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start != MAP_FAILED)
        mapping->bytes = (struct slice){start, start + status.st_size};
    return start != MAP_FAILED;
}

void mapped_file_deinit(struct mapped_file *mapping)
{
    if (mapping->bytes.start)
        munmap((void *)mapping->bytes.start, slice_length(mapping->bytes));
    *mapping = (struct mapped_file){0};
}
