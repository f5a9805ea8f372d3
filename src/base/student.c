#include "base/student.h"

#include <math.h>

void samples_add(struct samples *samples, double value)
{
    double distance = value - samples->mean;
    samples->mean += distance / ++samples->count;
    samples->scatter += distance * (value - samples->mean);
}

/* The probability of |t| < sqrt(freedom) * tan(angle), which is a finite series in the angle. */
static double central_probability(unsigned freedom, double angle)
{
    double sum = 0, term = freedom % 2 ? cos(angle) : 1;
    for (unsigned power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cos(angle) * cos(angle) * (power + 1) / (power + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

double student_quantile(unsigned freedom, double tail)
{
    enum { NEARLY_NORMAL = 1000, HALVINGS = 50 };
    double low = 0, high = M_PI_2;
    freedom = freedom < NEARLY_NORMAL ? freedom : NEARLY_NORMAL;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(central_probability(freedom, middle) < 1 - 2 * tail ? &low : &high) = middle;
    }
    return sqrt(freedom) * tan(low);
}
