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

static const Expr *items_as_expr(Arena *arena, Datum datum, HandleWriter *of_handle,
                                 void *context) {
    const Expr **items = ARENA_ARRAY(arena, const Expr *, datum.count);
    for (int i = 0; i < datum.count; i++)
        if (datum.type != TYPE_SLICE || datum.items[i].type != TYPE_NONE)
            items[i] = datum_as_expr(arena, datum.items[i], of_handle, context);
    return datum.type == TYPE_SLICE ? expr_slice(arena, items[0], items[1], items[2])
                                    : expr_list(arena, items, datum.count);
}

const Expr *datum_as_expr(Arena *arena, Datum datum, HandleWriter *of_handle, void *context) {
    switch (datum.opaque ? TYPE_TENSOR : datum.type) {
    case TYPE_TENSOR:
        return of_handle(context, datum);
    case TYPE_LIST:
    case TYPE_SLICE:
        return items_as_expr(arena, datum, of_handle, context);
    case TYPE_BOOL:
        return expr_bool(arena, datum.integer);
    case TYPE_INT:
        return expr_int(arena, datum.integer);
    case TYPE_FLOAT:
        return expr_float(arena, datum.real);
    case TYPE_DTYPE:
        return expr_dtype(arena, datum.dtype);
    case TYPE_WORD:
        return expr_word(arena, datum.word);
    case TYPE_ELLIPSIS:
        return expr_ellipsis(arena);
    default:
        return expr_none(arena);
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
