/*
 * A library does as much work as the methods that it calls back make it do: after an edit of
 * hashCode(), the cost shows at Map.get(). The edited method then leads.
 */
#pragma once

#include "findings/comparison.h"

/* Before the causes are traced: adds a note for each such method. */
MUST_CHECK struct error *add_edited_callbacks(struct comparison *comparison);

/* After that: the findings at those calls follow the note, which becomes a regression. */
void follow_edited_callbacks(struct comparison *comparison);
