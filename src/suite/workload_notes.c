#include "suite/workload_notes.h"

#include "base/escape.h"
#include "load/load.h"
#include "model/cost.h"
#include "model/selection.h"
#include "suite/test_files.h"

static void put_per(struct buffer *out, const char *per, bool has_several_loops)
{
    put_string(out, "note: the command runs for a time, so its cost is divided by the calls of ");
    put_escaped(out, per);
    put_string(out, ", and the counts decide without the clock.\n");
    if (has_several_loops)
        put_string(out, "warning: several loops run for a time, and one 'per' cannot count them "
                        "all, so changes may be unjudged; give each a test of its own.\n");
}

static void put_shortness(struct buffer *out, double nanoseconds)
{
    const double least_to_time = 20e6;
    if (nanoseconds < least_to_time)
        put_format(out,
                   "note: the work is estimated at only %.1f ms, so the clock will see little but "
                   "the VM's start; the counts still judge, and a longer run would be timed too.\n",
                   nanoseconds / 1e6);
}

/* With only the tests kept, each is charged with all that it calls. */
static struct error *put_dominant_test(struct buffer *out, struct profile *run, name_list workload,
                                       double whole)
{
    /* The classes that Maven runs as tests. */
    static const char *test_classes[] = {"*Test[.$]*", "*Tests[.$]*", "*TestCase[.$]*", "Test*",
                                         "*.Test*.*(*"};
    const size_t least_methods = 3; /* one test, and the code that sets it up, are no choice */
    struct selection tests = {0};
    TRY(globs_for_scripts_in(workload, run, &run->arena, &tests.include));
    if (!tests.include.length)
        tests.include = (name_list){test_classes, LENGTH_OF(test_classes)};
    TRY(selection_apply(&tests, run));
    FOR_EACH (info, run->methods) {
        struct cost cost = {0};
        cost_add_method(&cost, run->header.family, info, 1 / whole);
        if (cost_total(&cost) <= 0.5 || run->methods.length < least_methods)
            continue;
        if (cost_total(&cost) >= 0.995) { /* it may well be the only test */
            put_string(out, "note: only slowdowns in what ");
            put_escaped(out, info->name);
            put_string(out, " runs will show, as no other test has a cost to speak of.\n");
            continue;
        }
        put_string(out, "note: one test, ");
        put_escaped(out, info->name);
        put_format(out,
                   ", is %.0f%% of the cost, so a slowdown elsewhere may stay within the budget; "
                   "give it a test of its own in the suite.\n",
                   cost_total(&cost) * 100);
    }
    return NULL;
}

struct error *put_workload_notes(struct buffer *out, const char *recording, name_list workload,
                                 const char *per, bool has_several_loops)
{
    CLEANUP(profile_deinit) struct profile run = {0};
    if (per) {
        put_per(out, per, has_several_loops);
        return NULL;
    }
    TRY(load_file(recording, NULL, &run));
    struct cost cost = cost_of_profile(&run);
    put_shortness(out, cost_total(&cost));
    return workload.length ? put_dominant_test(out, &run, workload, cost_total(&cost)) : NULL;
}
