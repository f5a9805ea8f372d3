/* From a profile to its class files. family.h has the line finder itself. */
#pragma once

#include "family/jvm/classes/class_path.h"
#include "source/locate.h"

/* Adds the classes that `paths` names, or else those that the profile was recorded with. */
MUST_CHECK struct error *class_path_of_profile(const struct profile *profile,
                                               const struct search_paths *paths,
                                               struct class_path *class_path);

/* False if the method's class can have no file. */
bool jvm_class_of(const char *method_name, struct slice *class_name);
