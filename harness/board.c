#include "harness/board.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "harness/process.h"

Board *board_new(void) {
    Board *board = process_share(sizeof(Board));
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    if (pthread_mutex_init(&board->lock, &attributes) != 0)
        bug("cannot make the campaign's lock");
    pthread_mutexattr_destroy(&attributes);
    return board;
}

void board_free(Board *board) {
    munmap(board, sizeof(Board));
}

void board_lock(Board *board) {
    // An entry is counted only once it is whole, so a holder's death leaves nothing to repair.
    if (pthread_mutex_lock(&board->lock) == EOWNERDEAD)
        pthread_mutex_consistent(&board->lock);
}

void board_unlock(Board *board) {
    pthread_mutex_unlock(&board->lock);
}

static void keep_first(Board *board, Diagnostic *kept, const Diagnostic *cause) {
    board_lock(board);
    if (!kept->message[0])
        *kept = *cause;
    board_unlock(board);
}

void board_fail(Board *board, const Diagnostic *cause) {
    board->stopping = true;
    keep_first(board, &board->failure, cause);
}

void board_note_internal(Board *board, const Diagnostic *cause) {
    keep_first(board, &board->first_internal, cause);
}

Sighting *board_copy_sightings(Arena *arena, Board *board, int *count) {
    board_lock(board);
    *count = board->sighting_count;
    Sighting *copy = arena_copy(arena, board->sightings, (size_t)*count * sizeof(Sighting));
    board_unlock(board);
    return copy;
}

int board_find_sighting(const Board *board, const char *id) {
    for (int i = 0; i < board->sighting_count; i++)
        if (strcmp(board->sightings[i].id, id) == 0)
            return i;
    return -1;
}
