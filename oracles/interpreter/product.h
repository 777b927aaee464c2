// A product of elements in any order, as Total is a sum.
#ifndef EDGEWISE_PRODUCT_H
#define EDGEWISE_PRODUCT_H

#include "oracles/interpreter/element.h"

typedef struct {
    DType dtype;
    int64_t nonzero; // the product of the integers other than 0
    bool has_zero;
    RealProduct real;
} Product;

Product product_start(DType dtype);
void product_add(Machine *machine, Product *product, Element factor);
Element product_result(const Product *product);

#endif
