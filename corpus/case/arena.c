#include "corpus/case/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Under AddressSanitizer a poisoned gap follows every allocation, and a reset keeps no block, so
// that overruns and stale pointers show. Its presence is seen at run time, since users link this
// very object into their own sanitized fuzz targets.
void __asan_poison_memory_region(void *start, size_t size) __attribute__((weak));
void __asan_unpoison_memory_region(void *start, size_t size) __attribute__((weak));

static bool is_sanitized(void) {
    return __asan_poison_memory_region && __asan_unpoison_memory_region;
}

enum { BLOCK_SIZE = 64 * 1024, FIRST_CAPACITY = 4, GAP = 32 };
// From this size on, zeros come from calloc, whose pages take no memory until they are written.
enum { HUGE_SIZE = 1 << 20 };

struct ArenaBlock {
    ArenaBlock *next;
    size_t size, used;
    alignas(max_align_t) char bytes[];
};

static ArenaBlock *link_block(ArenaBlock **place, size_t size) {
    size_t whole = sizeof(ArenaBlock) + size;
    ArenaBlock *block = size < HUGE_SIZE ? malloc(whole) : calloc(1, whole);
    if (!block)
        bug("out of memory (%zu bytes)", size);
    *block = (ArenaBlock){.next = *place, .size = size};
    if (is_sanitized())
        __asan_poison_memory_region(block->bytes, size);
    return *place = block;
}

static void *take(Arena *arena, size_t size) {
    ArenaBlock *block = arena->blocks;
    if (size >= BLOCK_SIZE / 4) // goes behind the open block, whose room stays in use
        block = link_block(block ? &block->next : &arena->blocks, size);
    else if (!block || block->used + size > block->size)
        block = link_block(&arena->blocks, BLOCK_SIZE);
    void *bytes = block->bytes + block->used;
    block->used += (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (is_sanitized()) {
        block->used += GAP;
        __asan_unpoison_memory_region(bytes, size);
    }
    return bytes;
}

void *arena_alloc(Arena *arena, size_t size) {
    void *bytes = take(arena, size);
    return size < HUGE_SIZE ? memset(bytes, 0, size) : bytes;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Arena *arena, const char *start, size_t length) {
    char *string = arena_alloc(arena, length + 1);
    return length ? memcpy(string, start, length) : string;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = take(arena, size);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}

void arena_reset(Arena *arena) {
    ArenaBlock *kept = arena->blocks;
    if (!kept || kept->size != BLOCK_SIZE || is_sanitized()) {
        arena_free(arena);
        return;
    }
    arena_free(&(Arena){kept->next});
    kept->next = NULL;
    kept->used = 0;
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        ArenaBlock *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t item_size) {
    if (count == 0)
        return arena_alloc(arena, FIRST_CAPACITY * item_size);
    bool full = count >= FIRST_CAPACITY && (count & (count - 1)) == 0;
    return full ? memcpy(arena_alloc(arena, 2 * count * item_size), items, count * item_size)
                : items;
}
