/*
 * The exceptions that the VM throws itself. Only the interpreter notes them as traps, so a trap
 * shows one that came in a method's first few hundred calls. How often a run made each tells more.
 */
#pragma once

#include "model/profile.h"

/* Fills header.thrown from the exceptions' constructors. */
MUST_CHECK struct error *count_thrown(struct profile *profile);

/* Whether the method is a constructor of one of them. */
bool constructs_vm_exception(const char *method);

/* The exception behind a trap at a site, or NULL. */
const char *exception_of_trap(const struct site *site, const char *reason);
