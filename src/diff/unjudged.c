#include "diff/unjudged.h"

#include "base/escape.h"
#include "ledger/turns.h"
#include "model/describe.h"
#include "model/run_facts.h"

void put_too_short(struct buffer *out, const char *name)
{
    put_format(out,
               "%s: too short to judge: no site has enough samples; record a longer run, or lower "
               "min_samples in a policy",
               name);
}

void put_gap(struct buffer *out, const char *name, unsigned gaps)
{
    switch ((enum gap)__builtin_ctz(gaps)) {
    case GAP_UNRECORDED:
        put_format(out,
                   "%s: a VM that the command started was not recorded, so part of the run is "
                   "missing; pass the recording's variables on to it, or leave it out with "
                   "profrecord --skip-bad or 'skip_bad: true'",
                   name);
        break;
    case GAP_OTHER_VM:
        put_format(
            out,
            "%s: the command started both a JVM and a node, and one was not recorded; choose with "
            "profrecord --family or 'family', and give each a test of its own",
            name);
        break;
    case GAP_UNPARSED:
        put_format(out,
                   "%s: a script ran whose syntax node's own parser cannot read, so its cost is "
                   "unknown; record with a later node, or compile that syntax away",
                   name);
        break;
    default:
        put_format(out, "%s: its counters overflowed, so its cost is unknown; record a shorter run",
                   name);
    }
}

static void put_amount(struct buffer *out, const char *before, double impact, const char *after)
{
    put_string(out, before);
    put_impact(out, impact);
    put_string(out, after);
}

static void put_swap(struct buffer *out, const struct diff *diff)
{
    enum side side = diff->evidence.charged.low > diff->evidence.budget ? OLD : NEW;
    struct swap swap = ledger_swap(&diff->ledger, side);
    put_format(out, "the %s side uses %s ", side == OLD ? "old" : "new",
               swap.name ? swap.name : "");
    put_counted(out, round_count(swap.calls), "more time");
    put_string(out,
               ", and counts do not show how long what is built in takes; time the change with "
               "profdiff OLD NEW -- COMMAND, or proftest --against REV");
}

static void put_obstacle(struct buffer *out, const struct diff *diff)
{
    const char *old_name = diff->options.old_name, *new_name = diff->options.new_name;
    const struct evidence *evidence = &diff->evidence;
    switch (diff->verdict.obstacle) {
    case OBSTACLE_NONE:
        break;
    case OBSTACLE_ENDED_EARLY:
        put_format(out,
                   "%s: too short to judge: it does only a small part of what %s did; see whether "
                   "the run ended early, or else bless it or record that file again",
                   new_name, old_name);
        break;
    case OBSTACLE_NEW_TOO_SHORT:
    case OBSTACLE_OLD_TOO_SHORT:
        put_too_short(out, diff->verdict.obstacle == OBSTACLE_NEW_TOO_SHORT ? new_name : old_name);
        break;
    case OBSTACLE_OLD_INCOMPLETE:
        put_format(out,
                   "%s: it lacks most of the methods that are warm in %s; restore its blocks if "
                   "they were deleted, or record it again",
                   old_name, new_name);
        break;
    case OBSTACLE_ESTIMATES:
        put_string(out, "a later release of proftools counted one side, in a way that this one "
                        "does not know; upgrade, or record both sides with this profrecord");
        break;
    case OBSTACLE_DECISIONS:
        put_format(out,
                   "%s: only one side has the compiler's decisions, so the costs cannot be "
                   "compared; record both again, with --compiler or without",
                   old_name);
        break;
    case OBSTACLE_NEW_GAP:
        put_gap(out, new_name, evidence->new_gaps);
        break;
    case OBSTACLE_OLD_GAP:
        put_gap(out, old_name, evidence->old_gaps & (~evidence->new_gaps | 1U << GAP_COUNTERS));
        break;
    case OBSTACLE_SAME_CODE:
        if (evidence->may_be_same_code)
            put_format(out,
                       "%s: an earlier release wrote it, and none of the code that it lists has "
                       "changed, so the rise may not be the code's; proftest --against REV would "
                       "tell, and a bless brings it up to date",
                       old_name);
        else
            put_string(out, "no code that ran has changed, so the rise comes from the input, the "
                            "environment or chance; profrecord --runs 5 measures the chance, and a "
                            "bless accepts the rest");
        break;
    case OBSTACLE_SPREAD:
        put_amount(out, "the cost varies between runs, and chance alone could explain ",
                   diff->verdict.margin,
                   "; record more runs with profrecord --runs or 'runs', or steady the workload");
        break;
    case OBSTACLE_UNLISTED:
        put_amount(out, "the change to be judged lies between ", evidence->charged.low, " and ");
        put_amount(out, "", evidence->charged.high,
                   ", and the baseline does not keep enough to say where; compare two whole "
                   "profiles, as proftest --against REV does");
        break;
    case OBSTACLE_SWAP:
        put_swap(out, diff);
        break;
    case OBSTACLE_SAMPLES:
        put_amount(out, "the counts give ", evidence->impact, ", but samples of the time suggest ");
        put_amount(out, "", evidence->sampled.impact,
                   "; time the change with profdiff OLD NEW -- COMMAND, or proftest --against REV");
        break;
    case OBSTACLE_LESS_WORK:
        put_amount(out, "the run did less work, and the same work would cost ",
                   evidence->charged.high + evidence->work_not_done,
                   "; see whether a thread or a loop ended early, or divide by the work done with "
                   "--per or 'per'");
        break;
    case OBSTACLE_TURNS:
        put_amount(out,
                   "the sides made different numbers of turns, and the same number would cost ",
                   evidence->charged.high + evidence->turns_shift, "");
        break;
    case OBSTACLE_SLACK:
        put_amount(
            out, "parts of the run rose by ", evidence->part_rise,
            ", and it is within its baseline only because others fell, perhaps in an earlier "
            "change that nobody blessed; proftest --against REV judges one change alone");
        break;
    }
}

static void put_turns_advice(struct buffer *out, const struct diff *diff)
{
    struct turns turns = ledger_turns(&diff->ledger);
    if (turns.has_several_loops) {
        put_string(out, ". Several loops seem to run for a time: run each by itself, with its own "
                        "--per or 'per'");
    } else if (!diff->options.per) {
        put_string(out, ". If the run lasts for a time, use --per ");
        put_shell_word(out, turns.method);
        put_string(out, ", or in a suite add per: ");
        put_quoted(out, turns.method);
        put_string(out, " and bless");
    }
}

struct error *explain_unjudged(struct diff *diff)
{
    CLEANUP(buffer_deinit) struct buffer text = {0};
    diff->unjudged = NULL;
    if (diff->verdict.ruling != RULING_UNJUDGED)
        return NULL;
    put_obstacle(&text, diff);
    if (diff->evidence.may_run_for_a_time)
        put_turns_advice(&text, diff);
    return buffer_take(&text, &diff->findings.arena, &diff->unjudged);
}
