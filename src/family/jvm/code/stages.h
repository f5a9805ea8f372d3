/* The parts of the assembler. Shared by the files of this folder. */
#pragma once

#include "family/jvm/code/assembler.h"

/* Spells assembler->builder.name as UTF-8 without the VM's escapes, and takes it. */
MUST_CHECK struct error *assembler_take_name(struct assembler *assembler, const char **name);

/* labels.c */

/* Renames the arms of switches on strings, and with a hierarchy those of switches on enums. */
MUST_CHECK struct error *label_switches(struct assembler *assembler, struct hierarchy *hierarchy);

/* lambdas.c */

/* Notes the use if `class_name`, as the VM prints it, is a lambda's. Gives its key, or NULL. */
MUST_CHECK struct error *lambda_note_use(struct assembler *assembler, struct slice class_name,
                                         struct lambda_use use, const char **key);

/* Notes a call that a method of the lambda class makes. `host` is that method's name so far. */
MUST_CHECK struct error *lambda_note_call(struct assembler *assembler, const char *key,
                                          const char *host, const struct bytecode *call);
MUST_CHECK struct error *lambda_rename_all(struct assembler *assembler);
