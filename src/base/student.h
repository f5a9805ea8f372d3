/* Samples and Student's t distribution. */
#pragma once

/* Starts as {0}. */
struct samples {
    double count, mean;
    double scatter; /* the sum of the squared distances from the mean */
};

void samples_add(struct samples *samples, double value);

/* The t that chance exceeds with probability `tail`, which is below a half. `freedom` is from 1. */
double student_quantile(unsigned freedom, double tail);
