// A pool that is freed at once: one per case. A zeroed Arena is empty and ready.
#ifndef EDGEWISE_ARENA_H
#define EDGEWISE_ARENA_H

#include <stddef.h>

#include "corpus/case/diagnostic.h"

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    ArenaBlock *blocks;
} Arena;

// Zeroed, aligned for any type, and never NULL: running out of memory aborts.
void *arena_alloc(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_string(Arena *arena, const char *start, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

// Frees everything but one block, which serves the next case.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

// Returns `items`, or a copy with room for one more. Only for arrays that it has grown from empty.
void *arena_grow(Arena *arena, void *items, size_t count, size_t item_size);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
// Appends to an array that began as NULL with a count of 0. The item must not touch the array.
#define ARENA_PUSH(arena, items, count, ...)                                                       \
    ((items) = arena_grow(arena, (void *)(items), (size_t)(count), sizeof(__typeof__(*(items)))),  \
     (items)[count] = (__VA_ARGS__), (void)(count)++)

#endif
