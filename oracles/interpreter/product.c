#include "oracles/interpreter/product.h"

#include "oracles/interpreter/integers.h"

Product product_start(DType dtype) {
    return (Product){dtype, 1, false, real_product_start()};
}

// Zeros come last, since another order would overflow before it met them.
void product_add(Machine *machine, Product *product, Element factor) {
    DType dtype = product->dtype;
    if (dtype_is_float(dtype))
        real_product_add(&product->real, real_flushed(dtype, factor.real));
    else if (factor.integer == 0)
        product->has_zero = true;
    else
        product->nonzero = integer_binary(machine, OP_MUL, dtype, product->nonzero, factor.integer);
}

Element product_result(const Product *product) {
    if (dtype_is_float(product->dtype))
        return (Element){.real = real_product_result(&product->real, product->dtype)};
    return (Element){product->has_zero ? 0 : product->nonzero};
}
