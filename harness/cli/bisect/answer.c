// What a search of releases has come to, for people and in the JSON document.
#include "harness/cli/bisect/bisect.h"

// Those from `newest` to `oldest` that stand so, the oldest first. There is room for all builds.
static Lines names_of(const Bisection *bisection, int newest, int oldest, BuildStanding standing) {
    Lines names = {0, ARENA_ARRAY(bisection->arena, const char *, bisection->count)};
    for (int at = oldest; at >= newest; at--)
        if (bisection_standing(bisection, at) == standing)
            names.lines[names.count++] = bisection->builds[at].name;
    return names;
}

static void show_skipped(FILE *out, const Lines *skipped) {
    if (skipped->count == 0)
        return;
    console_print(out, "Skipped, as neither a pass nor the failure that is sought:");
    for (int i = 0; i < skipped->count; i++)
        console_print(out, "%s %s", i ? "," : "", skipped->lines[i]);
    console_print(out, "\n");
}

static int name_change(const Bisect *bisect, const char *package, Change change) {
    const Bisection *bisection = &bisect->bisection;
    FILE *out = bisect->invocation->out;
    cJSON *document = bisect->invocation->document;
    const char *before = bisection->builds[change.before].name,
               *after = bisection->builds[change.after].name;
    bool is_fix = bisection_standing(bisection, change.after) == BUILD_PASSES;
    const char *did = is_fix ? "fixed" : "broke";
    Lines candidates = names_of(bisection, change.after, change.before, BUILD_SKIPPED);
    if (candidates.count == 0)
        console_print(out, "%s %s %s it: the release before, %s, %s.\n", package, after, did,
                      before, is_fix ? "fails" : "passes");
    else
        console_print(out, "A release of %s after %s, and no later than %s, %s it.\n", package,
                      before, after, did);
    show_skipped(out, &candidates);
    candidates.lines[candidates.count++] = after;
    document_set_text(document, "answer", is_fix ? "fixed" : "broken");
    document_set_text(document, "before", before);
    document_set_text(document, "after", after);
    document_set_lines(document, "candidates", &candidates);
    return EXIT_CLEAN;
}

static int deny_change(const Bisect *bisect, const char *package, BuildStanding standing) {
    const Bisection *bisection = &bisect->bisection;
    Lines judged = names_of(bisection, 0, bisection->count - 1, standing);
    Lines skipped = names_of(bisection, 0, bisection->count - 1, BUILD_SKIPPED);
    console_print(bisect->invocation->out,
                  "It %s on every release of %s that could be judged: %d of %d, from %s to %s.\n",
                  standing == BUILD_PASSES ? "passes" : "fails", package, judged.count,
                  bisection->count, judged.lines[0], judged.lines[judged.count - 1]);
    show_skipped(bisect->invocation->out, &skipped);
    document_set_text(bisect->invocation->document, "answer",
                      standing == BUILD_PASSES ? "all-pass" : "all-fail");
    return EXIT_DIVERGED;
}

static void describe_releases(const Bisect *bisect, const char *package) {
    const Bisection *bisection = &bisect->bisection;
    document_set_text(bisect->invocation->document, "package", package);
    cJSON *releases = document_list(bisect->invocation->document, "releases");
    for (int at = bisection->count - 1; at >= 0; at--) {
        cJSON *entry = document_append(releases);
        document_set_text(entry, "version", bisection->builds[at].name);
        bisect_describe(bisect, at, entry);
    }
}

int bisect_answer(const Bisect *bisect, const char *package, bool finished) {
    describe_releases(bisect, package);
    if (!finished)
        return EXIT_TROUBLE;
    Change change = bisection_change(&bisect->bisection);
    if (change.after < 0) {
        diagnose(&bisect->invocation->trouble,
                 "no release of %s passes the case, or fails it as is sought", package);
        return EXIT_TROUBLE;
    }
    return change.before >= 0
               ? name_change(bisect, package, change)
               : deny_change(bisect, package, bisection_standing(&bisect->bisection, change.after));
}
