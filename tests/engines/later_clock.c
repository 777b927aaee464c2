// For LD_PRELOAD: once the file that LATER_CLOCK names exists, the time of day is two minutes on.
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int gettimeofday(struct timeval *restrict now, void *restrict zone) {
    (void)zone;
    const char *flag = getenv("LATER_CLOCK");
    struct timespec real;
    clock_gettime(CLOCK_REALTIME, &real);
    *now = (struct timeval){real.tv_sec + (flag && access(flag, F_OK) == 0 ? 120 : 0),
                            real.tv_nsec / 1000};
    return 0;
}
