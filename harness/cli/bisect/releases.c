// `bisect` over releases: which there are, and an environment for each that is tried.
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "backends/external/own_python.h"
#include "backends/external/releases.h"
#include "backends/scratch.h"
#include "harness/cli/bisect/bisect.h"

enum { LONGEST_LISTING = 1 << 16 };

// pip's work is done apart, so that an interrupt ends all of it before its folder is removed. This
// is shared with that process.
typedef struct {
    Releases releases;
    const char *version; // to install; NULL to list them
    Diagnostic cause;
    char listing[LONGEST_LISTING];
} PipJob;

static bool do_job(void *context) {
    PipJob *job = context;
    Arena arena = {0};
    setenv("TMPDIR", job->releases.folder, 1);
    if (job->version)
        return releases_install(&arena, &job->releases, job->version, &job->cause);
    Text listing = {&arena};
    return releases_list(&job->releases, &listing, &job->cause) &&
           snprintf(job->listing, sizeof job->listing, "%s", text_string(&listing)) <
               LONGEST_LISTING;
}

static bool run_job(PipJob *job, const char *version) {
    job->version = version;
    diagnose(&job->cause, "pip was cut short");
    return process_run_apart(do_job, job, INFINITY);
}

// "1.26" stands for 1.26.0 and 1.26.1.
static bool is_release_of(const char *version, const char *bound) {
    return strncmp(version, bound, strlen(bound)) == 0 && strchr(".+", version[strlen(bound)]);
}

// The newest release that --to names, or the oldest that --from does.
static bool find_bound(Bisect *bisect, const Lines *versions, Flag flag, int *place) {
    const char *bound = bisect->invocation->arguments.values[flag];
    bool found = !bound;
    for (int at = 0; bound && at < versions->count && !(found && flag == FLAG_TO); at++)
        if (is_release_of(versions->lines[at], bound)) {
            *place = at;
            found = true;
        }
    return found || diagnose(&bisect->invocation->trouble,
                             "%s: pip lists no release %s for this Python; they go from %s to %s",
                             flag_info(flag)->name, bound, versions->lines[versions->count - 1],
                             versions->lines[0]);
}

static bool list_builds(Bisect *bisect, PipJob *job) {
    Arena *arena = bisect->invocation->arena;
    Diagnostic *trouble = &bisect->invocation->trouble;
    if (!run_job(job, NULL))
        return diagnose(trouble, "cannot list the releases of %s: %s",
                        job->releases.outside->package, job->cause.message);
    Lines versions = {0};
    char *rest = arena_printf(arena, "%s", job->listing);
    do {
        rest += strspn(rest, " ");
        ARENA_PUSH(arena, versions.lines, versions.count, strsep(&rest, ","));
    } while (rest);
    int newest = 0, oldest = versions.count - 1;
    if (!find_bound(bisect, &versions, FLAG_TO, &newest) ||
        !find_bound(bisect, &versions, FLAG_FROM, &oldest))
        return false;
    Bisection *bisection = &bisect->bisection;
    for (int at = newest; at <= oldest; at++)
        ARENA_PUSH(arena, bisection->builds, bisection->count, (Build){versions.lines[at]});
    return bisection->count > 0 || diagnose(trouble, "--from is a later release than --to");
}

static bool try_release(Bisect *bisect, PipJob *job, Build *build) {
    Arena *arena = bisect->invocation->arena;
    if (run_job(job, build->name))
        return bisect_try(bisect, bisect->target, build);
    if (process_interrupted())
        return diagnose(&bisect->invocation->trouble, "interrupted");
    build->tried = true;
    build->obstacle = arena_printf(arena, "it does not install: %s", job->cause.message);
    bisect_show(bisect, build);
    return true;
}

static bool search(Bisect *bisect, PipJob *job) {
    Arena *arena = bisect->invocation->arena;
    Bisection *bisection = &bisect->bisection;
    if (!list_builds(bisect, job))
        return false;
    console_print(bisect->invocation->out, "Searching %s of %s, from %s to %s\n",
                  console_amount(arena, bisection->count, "release"),
                  job->releases.outside->package, bisection->builds[bisection->count - 1].name,
                  bisection->builds[0].name);
    fflush(bisect->invocation->out);
    targets_use_python(arena, &(Targets){1, &bisect->target},
                       releases_python(arena, &job->releases));
    // Or the user's own build could take the place of every release.
    unsetenv("PYTHONPATH");
    for (int at; (at = bisection_next(bisection)) >= 0;)
        if (!try_release(bisect, job, &bisection->builds[at]))
            return false;
    return true;
}

// PyTorch is too large to install beside each release of a compiler that only needs it.
static bool choose_maker(Bisect *bisect, Releases *releases) {
    Invocation *invocation = bisect->invocation;
    const char *given = invocation->arguments.values[FLAG_PYTHON],
               *name = bisect->target.backend->name;
    const Environment *base = releases->outside->environment->base;
    if (backend_option(&bisect->target.config, "python") || (base && given))
        return diagnose(&invocation->trouble,
                        "bisect chooses the Python of %s itself; --git judges a build of your own",
                        name);
    if (!base) {
        releases->maker = given ? given : own_python() ? own_python() : "python3";
        return true;
    }
    releases->maker = environment_python(invocation->arena, base, &invocation->trouble);
    return releases->maker || diagnose(&invocation->trouble, "%s; run `edgewise setup %s` first",
                                       invocation->trouble.message, name);
}

int bisect_releases(Bisect *bisect) {
    Invocation *invocation = bisect->invocation;
    Releases releases = {outside_find(bisect->target.backend)};
    if (!releases.outside) {
        diagnose(&invocation->trouble,
                 "%s has no releases to search; name an outside compiler with -b, or use --git",
                 bisect->target.label);
        return EXIT_TROUBLE;
    }
    Scratch scratch;
    if (!choose_maker(bisect, &releases) ||
        !scratch_take(invocation->arena, &scratch, &invocation->trouble))
        return EXIT_TROUBLE;
    releases.folder = scratch.path;
    PipJob *job = process_share(sizeof *job);
    job->releases = releases;
    bool finished = search(bisect, job);
    munmap(job, sizeof *job);
    scratch_give_back(&scratch);
    return bisect_answer(bisect, releases.outside->package, finished);
}
