#include "corpus/library/datum.h"

#include "corpus/case/limits.h"
#include "corpus/case/text.h"

Datum datum_of_literal(const Expr *literal) {
    switch (literal->type) {
    case TYPE_FLOAT:
        return datum_float(literal->real);
    case TYPE_DTYPE:
        return datum_dtype(literal->dtype);
    case TYPE_WORD:
        return (Datum){TYPE_WORD, .word = literal->word};
    default:
        return (Datum){literal->type, .integer = literal->integer};
    }
}

void host_reject(Host *host, const char *format, ...) {
    Text message = {host->arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    host->reject(host, text_string(&message));
    bug("a host goes on after a call is rejected");
}

int64_t host_integer(Host *host, Datum datum) {
    if (!datum_is_integral(datum))
        host_reject(host, "an integer is needed");
    return datum.opaque ? host->decide(host, datum) : datum.integer;
}

bool host_truth(Host *host, Datum datum) {
    if (datum.type == TYPE_NONE || datum.type == TYPE_LIST)
        return datum.count > 0;
    return host_integer(host, datum) != 0;
}

Datum *host_items(Host *host, int64_t count) {
    if (count > MAX_ITEMS)
        host_reject(host, "a tuple is longer than the limit of %d", MAX_ITEMS);
    return ARENA_ARRAY(host->arena, Datum, count);
}
