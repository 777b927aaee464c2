// Functions that the C library lacks, to within a few units in the last place of a double.
#ifndef EDGEWISE_FLOATS_SPECIAL_H
#define EDGEWISE_FLOATS_SPECIAL_H

double sigmoid(double x);
double inverse_sqrt(double x);
double inverse_erf(double x);
double digamma(double x);

#endif
