#include "findings/time_lines.h"

#include <math.h>

enum { MOST_LINES = 50 };

/* In order. */
struct timed_lines {
    size_t length;
    struct {
        int32_t number;
        double time;
    } items[MOST_LINES];
};

static void list_lines(const struct time_ledger *times, const struct time_account *account,
                       enum side side, struct timed_lines *lines)
{
    section_list entries = account->entries[side];
    double time = 0;
    FOR_EACH (entry, entries) {
        time += time_of_entry(times, side, entry);
        if (entry + 1 < entries.items + entries.length && entry[1].index == entry->index)
            continue;
        if (entry->index != WHOLE && time > account->own[side] / MOST_LINES &&
            lines->length < MOST_LINES) {
            lines->items[lines->length].number = entry->index;
            lines->items[lines->length++].time = time;
        }
        time = 0;
    }
}

static double likeness(double a, double b)
{
    return fmin(a, b) * fmin(a, b) / fmax(a, b);
}

/*
 * An edit renumbers lines but keeps their order, and a line that it leaves alone keeps its time. So
 * lines are matched as a text diff would match them, with times for text.
 */
void find_dearest_lines(const struct time_ledger *times, const struct time_account *account,
                        enum side dearer, int32_t lines[SIDES])
{
    struct timed_lines own = {0}, other = {0};
    double best[MOST_LINES + 1][MOST_LINES + 1] = {0}, most = -HUGE_VAL;
    lines[OLD] = lines[NEW] = WHOLE;
    list_lines(times, account, dearer, &own);
    list_lines(times, account, !dearer, &other);
    for (size_t i = 0; i < own.length; i++) {
        for (size_t j = 0; j < other.length; j++)
            best[i + 1][j + 1] =
                fmax(fmax(best[i][j + 1], best[i + 1][j]),
                     best[i][j] + likeness(own.items[i].time, other.items[j].time));
    }
    for (size_t i = own.length, j = other.length; i--;) {
        double excess = own.items[i].time;
        while (j && best[i + 1][j] <= best[i + 1][j - 1])
            j--;
        bool is_matched = j && best[i + 1][j] > best[i][j];
        excess -= is_matched ? other.items[--j].time : 0;
        if (excess > most) {
            most = excess;
            lines[dearer] = own.items[i].number;
            /* The other side lacks a line that was added, so its nearest line is shown. */
            lines[!dearer] = other.length ? other.items[MIN_OF(j, other.length - 1)].number : WHOLE;
        }
    }
}

const struct section_entry *dearest_entry(const struct time_ledger *times,
                                          const struct time_account *account, enum side side,
                                          int32_t line)
{
    const struct section_entry *dearest = NULL;
    FOR_EACH (entry, account->entries[side]) {
        if ((line == WHOLE || entry->index == line) &&
            time_of_entry(times, side, entry) > (dearest ? time_of_entry(times, side, dearest) : 0))
            dearest = entry;
    }
    return dearest;
}
