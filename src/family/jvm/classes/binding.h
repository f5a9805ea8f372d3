/* What C2's class hierarchy analysis binds a call to, in the JDK whose classes these are. */
#pragma once

#include "family/jvm/classes/linker.h"

/* For a virtual call that names this class. */
struct target bind_by_subclasses(struct linker *linker, struct loaded_class *class,
                                 struct slice signature);

/* For a call through an interface that only one class, with its subclasses, implements. */
struct target bind_by_implementor(struct linker *linker, struct loaded_class *interface,
                                  struct slice signature);
