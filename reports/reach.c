#include "reports/reach.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Reached *reach_entry(Reach *reach, const char *name) {
    int at = name_table_get(&reach->positions, name);
    if (at >= 0)
        return &reach->rewrites[at];
    Arena *arena = reach->positions.arena;
    const char *copy = arena_printf(arena, "%s", name);
    name_table_set(&reach->positions, copy, reach->count);
    ARENA_PUSH(arena, reach->rewrites, reach->count, (Reached){copy});
    return &reach->rewrites[reach->count - 1];
}

static bool is_gap(const Reached *rewrite) {
    return rewrite->cases == 0 && !*rewrite->out_of_scope;
}

static int compare_rewrites(const void *one, const void *other) {
    const Reached *a = one, *b = other;
    if (a->cases != b->cases)
        return a->cases > b->cases ? -1 : 1;
    int by_reason = a->cases ? 0 : strcmp(a->out_of_scope, b->out_of_scope);
    return by_reason ? by_reason : strcmp(a->name, b->name);
}

static int compare_kinds(const void *one, const void *other) {
    return strcmp(((const ReachKind *)one)->kind, ((const ReachKind *)other)->kind);
}

int reach_kinds(Arena *arena, const Reach *reach, ReachKind **kinds) {
    int count = 0;
    *kinds = NULL;
    for (int i = 0; i < reach->count; i++) {
        Reached rewrite = reach->rewrites[i];
        if (rewrite.cases == 0 && !rewrite.out_of_scope)
            continue;
        size_t length = strcspn(rewrite.name, " ");
        const char *name = arena_string(arena, rewrite.name, length);
        rewrite.name += length + (rewrite.name[length] == ' ');
        int at = 0;
        while (at < count && strcmp((*kinds)[at].kind, name) != 0)
            at++;
        if (at == count)
            ARENA_PUSH(arena, *kinds, count, (ReachKind){name});
        ReachKind *kind = &(*kinds)[at];
        ARENA_PUSH(arena, kind->rewrites, kind->count, rewrite);
        kind->reached += rewrite.cases > 0;
        kind->gaps += is_gap(&rewrite);
    }
    for (int i = 0; i < count; i++)
        qsort((*kinds)[i].rewrites, (size_t)(*kinds)[i].count, sizeof(Reached), compare_rewrites);
    if (count > 0)
        qsort(*kinds, (size_t)count, sizeof(ReachKind), compare_kinds);
    return count;
}

bool reach_is_known(const Reach *reach) {
    return reach->count > 0 || reach->compiled > 0;
}

double reach_compiles_per_case(const Reach *reach) {
    return reach->compiled ? round(100 * (double)reach->compiles / (double)reach->compiled) / 100
                           : 0;
}

static void write_kind(cJSON *object, const ReachKind *kind) {
    document_set_text(object, "kind", kind->kind);
    document_set_count(object, "total", kind->count);
    cJSON *reached = document_list(object, "reached"), *gaps = document_list(object, "gaps"),
          *out_of_scope = document_list(object, "out_of_scope");
    for (const Reached *each = kind->rewrites; each < kind->rewrites + kind->count; each++) {
        if (is_gap(each)) {
            document_append_text(gaps, each->name);
            continue;
        }
        cJSON *entry = document_append(each->cases ? reached : out_of_scope);
        document_set_text(entry, "name", each->name);
        if (each->cases)
            document_set_count(entry, "cases", each->cases);
        else
            document_set_text(entry, "reason", each->out_of_scope);
        document_set_text(entry, "example", each->example);
    }
}

void reach_write(cJSON *array, const Reach *reach) {
    Arena scratch = {0};
    cJSON *object = document_append(array);
    document_set_text(object, "backend", reach->backend);
    document_set_count(object, "cases", reach->cases);
    if (reach->compiled)
        document_set(object, "compiles_per_case",
                     cJSON_CreateNumber(reach_compiles_per_case(reach)));
    cJSON *list = document_list(object, "kinds");
    ReachKind *kinds;
    for (int i = 0, count = reach_kinds(&scratch, reach, &kinds); i < count; i++)
        write_kind(document_append(list), &kinds[i]);
    arena_free(&scratch);
}
