/* The code that the VMs of one run loaded, as a digest and a list of files. */
#pragma once

#include "model/profile.h"

/* Starts as {0}. */
struct loaded_code {
    struct arena arena;
    VECTOR(uint64_t) parts; /* a digest of each class or script */
    VECTOR(const char *) files;
    bool is_incomplete; /* some VM did not say what it loaded, so there is no digest */
};

void loaded_code_deinit(struct loaded_code *code);

/* A class or script. Its name must not depend on where it is installed. */
MUST_CHECK struct error *loaded_code_add(struct loaded_code *code, struct slice name,
                                         struct slice contents);

/* A file that code came from. One that is gone is passed over. */
MUST_CHECK struct error *loaded_code_add_path(struct loaded_code *code, const char *path);

/* Both of the above, for a file that the VM's log only names. */
MUST_CHECK struct error *loaded_code_add_file(struct loaded_code *code, const char *path);

/* Gives a profile of one run its KEY_LOADED and `loaded`. Order and repeats make no difference. */
MUST_CHECK struct error *loaded_code_note(struct loaded_code *code, struct profile *profile);
