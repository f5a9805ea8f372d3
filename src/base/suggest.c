#include "base/suggest.h"

enum { LONGEST_WORD = 64 };

/* Edits from one word to the other, where swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1] = {0};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int best = (int)(i + j);
            if (i && j) {
                best = MIN_OF(edits[i - 1][j], edits[i][j - 1]) + 1;
                best = MIN_OF(best, edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN_OF(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = (uint8_t)best;
        }
    }
    return edits[a_length][b_length];
}

const char *suggest_word(struct slice word, const char *const *words)
{
    const char *nearest = NULL;
    size_t length = slice_length(word), fewest = length / 3 + 2;
    for (; length <= LONGEST_WORD && *words; words++) {
        size_t known_length = strlen(*words);
        if (known_length > LONGEST_WORD)
            continue;
        size_t distance = edit_distance(word.start, length, *words, known_length);
        if (MIN_OF(length, known_length) > 2 &&
            !strncmp(word.start, *words, MIN_OF(length, known_length)))
            distance = MIN_OF(distance, 2); /* "environment" for "env" */
        if (distance < fewest) {
            fewest = distance;
            nearest = *words;
        }
    }
    return nearest;
}
