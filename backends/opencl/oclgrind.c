#include "backends/opencl/oclgrind.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

bool oclgrind_load(OpenclApi *api, OclgrindLog *log, Diagnostic *diagnostic) {
    static const char *const PATHS[] = {"liboclgrind-rt.so", "/usr/lib/oclgrind/liboclgrind-rt.so",
                                        "/usr/local/lib/liboclgrind-rt.so", NULL};
    *log = (OclgrindLog){memfd_create("oclgrind", MFD_CLOEXEC)};
    if (log->file < 0)
        return diagnose(diagnostic, "cannot make a log: %s", strerror(errno));
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", log->file);
    if (access(path, W_OK) != 0)
        return diagnose(diagnostic, "Oclgrind's log needs /proc: %s", strerror(errno));
    setenv("OCLGRIND_LOG", path, 1);
    setenv("OCLGRIND_DATA_RACES", "1", 1);
    // It falls silent after this many reports.
    setenv("OCLGRIND_MAX_ERRORS", "2000000000", 1);
    setenv("OCLGRIND_NUM_THREADS", "1", 1);
    return opencl_api_load(api, PATHS, diagnostic) ||
           diagnose(diagnostic, "there is no Oclgrind (%s); on Debian, install oclgrind",
                    diagnostic->message);
}

bool oclgrind_check(OclgrindLog *log, Job *job) {
    char report[600] = "";
    if (pread(log->file, report, sizeof report - 1, log->read) <= 0)
        return true;
    log->read = lseek(log->file, 0, SEEK_END);
    if (ftruncate(log->file, 0) != 0 || ftruncate(log->file, log->read) != 0) // frees the memory
        return job_fail(job, VERDICT_INTERNAL, "Oclgrind's log: %s", strerror(errno));
    const char *text = report + strspn(report, "\n");
    return job_fail(job, strstr(text, "data race") ? VERDICT_WRONG_VALUE : VERDICT_CRASH,
                    "Oclgrind: %s", text);
}
