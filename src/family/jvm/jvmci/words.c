#include "family/jvm/jvmci/words.h"

#include <math.h>

uint32_t java_millionths(double probability)
{
    /*
     * The shortest form is at or above the half-way decimal iff the value is at or above its
     * double.
     */
    double below = floor(probability * 1e6), half_way = (below * 10 + 5) / 1e7;
    return (uint32_t)below + (probability >= half_way);
}
