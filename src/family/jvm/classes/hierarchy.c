#include "family/jvm/classes/hierarchy.h"

struct error *hierarchy_create(const char *class_log, const char *java_home,
                               struct hierarchy **result)
{
    (void)class_log;
    (void)java_home;
    *result = NULL;
    return NULL;
}

void hierarchy_destroy(struct hierarchy **hierarchy)
{
    *hierarchy = NULL;
}
