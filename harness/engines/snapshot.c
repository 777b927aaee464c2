#include "harness/engines/snapshot.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/support/process.h"

// In cases. Snapshots come close together after a failure, since the next may not be far.
enum { SHORTEST_INTERVAL = 16, LONGEST_INTERVAL = 2048 };
enum { MOST_KILOBYTES = 2 << 20 };

// A fork has no copy of a compiler's threads or of its child processes.
static bool can_be_copied(void) {
    enum { LINKS_WITH_ONE_THREAD = 3 };
    struct stat tasks;
    siginfo_t child;
    return stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink <= LINKS_WITH_ONE_THREAD &&
           waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0;
}

static void retire_if_bloated(EngineChannel *channel) {
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) != 0 || usage.ru_maxrss < MOST_KILOBYTES)
        return;
    channel->retired = true;
    _exit(EXIT_CLEAN);
}

// Returns only in a child.
static void sleep_until_needed(Snapshots *snapshots, const EngineChannel *channel) {
    for (pid_t child; (child = fork()) != 0; snapshots->interval = SHORTEST_INTERVAL) {
        while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
            continue;
        if (child < 0 || channel->turn == TURN_ENGINE)
            _exit(EXIT_TROUBLE);
    }
}

void snapshots_tick(Snapshots *snapshots, EngineChannel *channel) {
    if (snapshots->countdown-- > 0)
        return;
    retire_if_bloated(channel);
    snapshots->interval = !snapshots->interval                     ? SHORTEST_INTERVAL
                          : snapshots->interval < LONGEST_INTERVAL ? 2 * snapshots->interval
                                                                   : LONGEST_INTERVAL;
    if (!snapshots->sleeper || can_be_copied()) {
        if (snapshots->sleeper == getppid())
            kill(snapshots->sleeper, SIGKILL);
        snapshots->sleeper = getpid();
        sleep_until_needed(snapshots, channel);
    }
    snapshots->countdown = snapshots->interval;
}
