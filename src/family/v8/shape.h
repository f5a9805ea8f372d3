/*
 * A shape is what V8 calls a map: the layout that objects share. It is spelled as its constructor,
 * its properties in order, and how it holds its elements: "Point{x,y}", "Array[packed smi]".
 */
#pragma once

#include "model/site.h"

/* In place of the properties, for an object that keeps them in a hash table. */
#define SHAPE_DICTIONARY "(dictionary)"

/* The same for its elements. */
#define SHAPE_SPARSE "[dictionary]"

/* In place of a name that does not stand in the program's source. */
#define SHAPE_UNNAMED "?"

/* With its first few properties, and those at which it parts from each of the others. */
void put_brief_shape(struct buffer *out, const char *shape, row_list others);

/* Whether all have one constructor. */
bool shapes_are_of_one_kind(row_list shapes);

/* How `shape` differs from the one of `others` that is most like it: "has y before x". */
void put_shape_difference(struct buffer *out, const char *shape, row_list others);
