#include "oracles/interpreter/integers.h"

static void check_divisor(Machine *machine, int64_t divisor) {
    if (divisor == 0)
        machine_give_up(machine, "an integer is divided by zero");
}

static int64_t divide(Machine *machine, OpId op, DType dtype, int64_t a, int64_t b) {
    check_divisor(machine, b);
    __int128 quotient = (__int128)a / b;
    if (op != OP_DIV && op != OP_FMOD && quotient * b != a && (a < 0) != (b < 0))
        quotient--;
    // The remainder of the least integer and -1 traps like the quotient, so both must fit.
    int64_t wrapped = element_wrapped(machine, dtype, quotient).integer;
    return op == OP_REMAINDER || op == OP_FMOD ? (int64_t)(a - quotient * b) : wrapped;
}

static int64_t power(Machine *machine, DType dtype, int64_t base, int64_t exponent) {
    if (exponent < 0) {
        check_divisor(machine, base);
        return base == 1 ? 1 : base != -1 ? 0 : exponent % 2 ? -1 : 1;
    }
    int64_t result = 1;
    for (; exponent; exponent /= 2) {
        if (exponent % 2)
            result = element_wrapped(machine, dtype, (__int128)result * base).integer;
        if (exponent > 1)
            base = element_wrapped(machine, dtype, (__int128)base * base).integer;
    }
    return result;
}

int64_t integer_shifted(Machine *machine, OpId op, DType dtype, int64_t a, int64_t count) {
    int width = 8 * (int)dtype_size(dtype);
    if (op == OP_BITWISE_RIGHT_SHIFT)
        return a >> (count < 0 || count >= width ? 63 : count);
    if (count < 0 || count >= width)
        return 0;
    int64_t at_top = (int64_t)((uint64_t)a << (count + 64 - width));
    return element_wrapped(machine, dtype, at_top >> (64 - width)).integer;
}

static int64_t python_shifted(Machine *machine, OpId op, int64_t a, int64_t count) {
    if (count < 0)
        machine_reject(machine, "Python cannot shift by a negative count");
    if (op == OP_BITWISE_RIGHT_SHIFT)
        return integer_shifted(machine, op, DTYPE_INT64, a, count);
    __int128 factor = (__int128)1 << (count < 64 ? count : 64);
    return element_wrapped(machine, DTYPE_INT64, a * factor).integer;
}

int64_t integer_binary(Machine *machine, OpId op, DType dtype, int64_t a, int64_t b) {
    switch (op) {
    case OP_ADD:
        return element_wrapped(machine, dtype, (__int128)a + b).integer;
    case OP_SUB:
        return element_wrapped(machine, dtype, (__int128)a - b).integer;
    case OP_MUL:
        return element_wrapped(machine, dtype, (__int128)a * b).integer;
    case OP_DIV:
    case OP_FLOOR_DIVIDE:
    case OP_REMAINDER:
    case OP_FMOD:
        return divide(machine, op, dtype, a, b);
    case OP_POW:
        return power(machine, dtype, a, b);
    case OP_BITWISE_AND:
        return a & b;
    case OP_BITWISE_OR:
        return a | b;
    case OP_BITWISE_XOR:
        return a ^ b;
    case OP_BITWISE_LEFT_SHIFT:
    case OP_BITWISE_RIGHT_SHIFT:
        return python_shifted(machine, op, a, b);
    default:
        bug("%s is not integer arithmetic", OPS[op].name);
    }
}

bool comparison_holds(OpId op, int order) {
    switch (op) {
    case OP_EQ:
        return order == 0;
    case OP_NE:
        return order != 0;
    case OP_LT:
        return order < 0;
    case OP_LE:
        return order <= 0;
    case OP_GT:
        return order > 0;
    default:
        return order >= 0;
    }
}
