#include "family/jvm/live/exports.h"

#include <elf.h>

enum { MOST_DYNAMIC_ENTRIES = 1000, MOST_SYMBOLS = 200000 };

static uint64_t find_dynamic_section(struct remote *remote, uint64_t base)
{
    Elf64_Ehdr header;
    remote_copy(remote, base, &header, sizeof header);
    remote_expect(remote, !memcmp(header.e_ident, ELFMAG, SELFMAG) &&
                              header.e_ident[EI_CLASS] == ELFCLASS64 &&
                              header.e_ident[EI_DATA] == ELFDATA2LSB);
    for (uint64_t i = 0; i < header.e_phnum && !remote->failed; i++) {
        Elf64_Phdr segment;
        remote_copy(remote, base + header.e_phoff + i * sizeof segment, &segment, sizeof segment);
        if (segment.p_type == PT_DYNAMIC)
            return base + segment.p_vaddr;
    }
    remote->failed = true;
    return 0;
}

static uint64_t dynamic_value(struct remote *remote, uint64_t section, int64_t tag)
{
    for (uint64_t i = 0; i < MOST_DYNAMIC_ENTRIES; i++) {
        Elf64_Dyn entry;
        remote_copy(remote, section + i * sizeof entry, &entry, sizeof entry);
        if (entry.d_tag == tag || entry.d_tag == DT_NULL)
            return entry.d_un.d_val;
    }
    return 0;
}

/* glibc turns these offsets into addresses when it loads a library, and musl does not. */
static uint64_t loaded_address(uint64_t base, uint64_t value)
{
    return value < base ? base + value : value;
}

struct error *exports_read(struct remote *remote, uint64_t base, const char *prefix,
                           struct arena *arena, struct name_table *symbols)
{
    uint64_t section = find_dynamic_section(remote, base);
    uint64_t table = loaded_address(base, dynamic_value(remote, section, DT_SYMTAB));
    uint64_t names = loaded_address(base, dynamic_value(remote, section, DT_STRTAB));
    uint64_t names_size = dynamic_value(remote, section, DT_STRSZ);
    if (remote->failed)
        return error_new("its libjvm.so is no 64-bit, little-endian library");
    /* The table states no length. What follows it soon fails to name a string. */
    for (uint64_t i = 0; i < MOST_SYMBOLS; i++) {
        Elf64_Sym symbol;
        remote_copy(remote, table + i * sizeof symbol, &symbol, sizeof symbol);
        if (remote->failed || symbol.st_name >= names_size)
            break;
        struct remote_name name = remote_name(remote, names + symbol.st_name);
        struct slice rest = slice_of(name.text);
        if (!take_prefix(&rest, prefix))
            continue;
        uint64_t address = base + symbol.st_value;
        struct name_entry *entry = name_table_add(symbols, arena, rest.start, slice_length(rest));
        TRY_ALLOCATE(entry);
        if (!entry->pointer)
            TRY_ALLOCATE(entry->pointer = arena_copy(arena, &address, 1, sizeof address));
    }
    remote->failed = false;
    return NULL;
}
