// This process: its signals, its clock and its children.
#ifndef EDGEWISE_SUPPORT_PROCESS_H
#define EDGEWISE_SUPPORT_PROCESS_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum { EXIT_CLEAN = 0, EXIT_DIVERGED = 1, EXIT_TROUBLE = 2 };

// Makes an abort or a segfault of our own end with EXIT_TROUBLE, after writing `last_words`, which
// may be NULL, to standard output.
void process_catch_bugs(const char *last_words);
// Makes SIGINT, SIGTERM and SIGHUP set a flag, where they would have ended the process.
void process_catch_interrupts(void);
// From this time on the process clock, the process counts as interrupted; INFINITY undoes that.
void process_set_cutoff(double clock);
bool process_interrupted(void);
// Interrupted by a signal, whatever the cutoff.
bool process_was_signalled(void);
// For a child in which a crash must look the same in every build: undoes the two above, and what
// a sanitizer has installed.
void process_default_signals(void);

// Like fork, and the child gets `orphan_signal` once this process has died. edgewise has no
// threads, so a child may go on to do anything.
pid_t process_fork(int orphan_signal);

// Calls `work` in a silent child with a process group of its own. All in that group end with it, on
// an interrupt, after `seconds`, or when this process dies. True only if `work` returned true.
bool process_run_apart(bool (*work)(void *context), void *context, double seconds);

// Zeroed memory that children forked later share with this process. Free it with munmap.
void *process_share(size_t size);

// For a lock in such memory. It outlives a process that dies holding it, so what it guards must be
// whole at every moment.
void process_make_lock(pthread_mutex_t *lock);
void process_lock(pthread_mutex_t *lock);
void process_unlock(pthread_mutex_t *lock);

// Seconds on a monotonic clock.
double process_clock(void);
// Milliseconds since 1970.
int64_t process_date(void);
// From the kernel, and small enough for a JSON number to hold it exactly.
uint64_t process_random(void);
// The cores that this process may run on.
int process_cores(void);

// Every case frees all that it took. Giving that back to the system, here or in a child, would cost
// the next case a page fault for each page.
void process_keep_freed_memory(void);

#endif
