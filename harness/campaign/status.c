// The status: a line for the campaign, and one for each target.
#include "harness/campaign/status.h"

#include <math.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "harness/support/console.h"
#include "reports/escape.h"

// A log gets lines at first often, then as time doubles, then every few minutes.
static const double SHORTEST_GAP_SECONDS = 2, LONGEST_GAP_SECONDS = 300;
// The rate says too little before this.
static const double FIRST_ESTIMATE_SECONDS = 1;
enum { USUAL_WIDTH = 80, USUAL_HEIGHT = 24, WIDEST_LABEL = 24 };

// The cursor rests at the end of the last line.
static void add_return(Text *text, int drawn) {
    if (drawn > 1)
        text_printf(text, "\033[%dA", drawn - 1);
    text_add_char(text, '\r');
}

void status_clear(Status *status) {
    Arena scratch = {0};
    Text text = {&scratch};
    add_return(&text, status->drawn);
    if (status->drawn)
        fprintf(stderr, "%s\033[J", text_string(&text));
    status->drawn = 0;
    arena_free(&scratch);
}

static void announce(Status *status, Arena *scratch, const Hit *hit) {
    const Campaign *campaign = status->campaign;
    const Targets *targets = &campaign->plan->targets;
    Case subject;
    Finding finding;
    Diagnostic unreadable; // the summary will say so
    if (!folder_load_finding(scratch, campaign->folder, hit->id, &subject, &finding, &unreadable))
        return;
    for (int target = 0; target < targets->count; target++)
        status->findings[target] += strcmp(targets->items[target].label, finding.backend) == 0;
    status_clear(status);
    console_styled(stderr, STYLE_BAD, "%s %s%s", hit->is_new ? "found" : "found again",
                   finding.signature.id, finding.planted ? " (planted)" : "");
    console_print(stderr, " on %s: %s\n", escape_line(scratch, finding.backend),
                  escape_line(scratch, finding.signature.title));
}

static const char *clock_text(Arena *arena, double seconds) {
    long long whole = (long long)seconds;
    return whole < 3600 ? arena_printf(arena, "%lld:%02lld", whole / 60, whole % 60)
                        : arena_printf(arena, "%lld:%02lld:%02lld", whole / 3600, whole / 60 % 60,
                                       whole % 60);
}

static const char *pace_text(Arena *arena, int64_t cases, double seconds) {
    double rate = seconds > 0 ? (double)cases / seconds : 0;
    return arena_printf(arena, "%s, %.*f/s", console_amount(arena, cases, "case"),
                        rate > 0 && rate < 10 ? 2 : 0, rate);
}

// By whichever limit comes first; that of the cases is a guess.
static void add_time_left(Text *line, const Campaign *campaign, const Tally *tally) {
    const Plan *plan = campaign->plan;
    double done = (double)tally->checkpoint.cases;
    double by_time = plan->seconds > 0 ? fmax(plan->seconds - tally->seconds, 0) : INFINITY;
    double by_cases = plan->cases && done > 0 && tally->seconds >= FIRST_ESTIMATE_SECONDS
                          ? fmax((double)campaign->quota - done, 0) * tally->seconds / done
                          : INFINITY;
    if (campaign->shared->stopping || by_time == 0)
        text_add(line, " | finishing");
    else if (isfinite(fmin(by_time, by_cases)))
        text_printf(line, " | %s%s left", by_cases < by_time ? "about " : "",
                    clock_text(line->arena, ceil(fmin(by_time, by_cases))));
}

static const char *describe_campaign(Arena *arena, const Campaign *campaign, const Tally *tally) {
    Text line = {arena};
    text_add(&line, clock_text(arena, tally->seconds));
    if (campaign->plan->seconds > 0)
        text_printf(&line, " of %s", clock_text(arena, ceil(campaign->plan->seconds)));
    add_time_left(&line, campaign, tally);
    text_printf(&line, " | %s | %s", pace_text(arena, tally->checkpoint.cases, tally->seconds),
                console_amount(arena, tally->checkpoint.hit_count, "finding"));
    if (tally->queued > 0)
        text_printf(&line, ", %d queued", tally->queued);
    return text_string(&line);
}

// NULL if the target has no triage under way.
static const char *describe_triage(Arena *arena, const Status *status, int target, double seconds) {
    const Campaign *campaign = status->campaign;
    int count = 0;
    double longest = 0;
    for (int number = 0; number < campaign->plan->jobs; number++) {
        if (status->triaging_since[number] == 0 ||
            campaign->shared->workers[number].target != target)
            continue;
        count++;
        longest = fmax(longest, seconds - status->triaging_since[number]);
    }
    return count ? arena_printf(arena, "triaging %d for %s", count, clock_text(arena, longest))
                 : NULL;
}

static const char *describe_target(Arena *arena, const Status *status, int target,
                                   const Tally *tally, bool with_pace) {
    double seconds = tally->seconds;
    int64_t verdicts[VERDICT_COUNT], cases = 0;
    campaign_verdicts(status->campaign, tally, target, verdicts);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        cases += verdicts[verdict];
    const char *triage = describe_triage(arena, status, target, seconds);
    Text line = {arena};
    if (with_pace)
        text_printf(&line, "%s | ", pace_text(arena, cases, seconds));
    text_add(&line, console_amount(arena, status->findings[target], "finding"));
    if (triage)
        text_printf(&line, ", %s", triage);
    text_printf(&line, "%s%s", with_pace ? " | " : ", ", console_tally(arena, verdicts));
    return text_string(&line);
}

static const char *label_of(Arena *arena, const Status *status, int target) {
    return escape_line(arena, status->campaign->plan->targets.items[target].label);
}

// Breaks at a space, and indents what follows. A line that the terminal itself wrapped would leave
// the cursor where we do not expect it.
static void add_wrapped(Arena *arena, Lines *lines, const char *text, int width) {
    enum { INDENT = 4 };
    for (int indent = 0; *text; indent = width > 2 * INDENT ? INDENT : 0) {
        size_t room = (size_t)(width - indent), length = strlen(text);
        if (length > room) {
            const char *space = memrchr(text + 1, ' ', room);
            length = space ? (size_t)(space - text) : room;
        }
        ARENA_PUSH(arena, lines->lines, lines->count,
                   arena_printf(arena, "%*s%.*s", indent, "", (int)length, text));
        text += length + strspn(text + length, " ");
    }
}

static struct winsize terminal_size(void) {
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return (struct winsize){size.ws_row > 1 ? size.ws_row : USUAL_HEIGHT,
                            size.ws_col > 1 ? size.ws_col : USUAL_WIDTH};
}

static void draw(Status *status, Arena *arena, const Tally *tally) {
    struct winsize size = terminal_size();
    int targets = status->campaign->plan->targets.count, widest = 0;
    for (int target = 0; target < targets; target++) {
        int length = (int)strlen(label_of(arena, status, target));
        widest = length > widest && length <= WIDEST_LABEL ? length : widest;
    }
    Lines lines = {0};
    add_wrapped(arena, &lines, describe_campaign(arena, status->campaign, tally), size.ws_col - 1);
    for (int target = 0; target < targets; target++)
        add_wrapped(arena, &lines,
                    arena_printf(arena, "  %-*s  %s", widest, label_of(arena, status, target),
                                 describe_target(arena, status, target, tally, true)),
                    size.ws_col - 1);
    Text frame = {arena};
    add_return(&frame, status->drawn);
    status->drawn = lines.count < size.ws_row ? lines.count : size.ws_row - 1;
    for (int i = 0; i < status->drawn; i++)
        text_printf(&frame, "%s%s", i ? "\033[K\n" : "", lines.lines[i]);
    fprintf(stderr, "%s\033[J", text_string(&frame));
}

static void log_line(const Status *status, Arena *arena, const Tally *tally) {
    Text line = {arena};
    text_add(&line, describe_campaign(arena, status->campaign, tally));
    for (int target = 0; target < status->campaign->plan->targets.count; target++)
        text_printf(&line, " | %s: %s", label_of(arena, status, target),
                    describe_target(arena, status, target, tally, false));
    console_print(stderr, "%s\n", text_string(&line));
}

static void watch_workers(Status *status, double seconds) {
    const Campaign *campaign = status->campaign;
    for (int number = 0; number < campaign->plan->jobs; number++) {
        const TimeLog *time = &campaign->shared->workers[number].time;
        if (time->since == 0 || time->activity < ACTIVITY_REPEATS)
            status->triaging_since[number] = 0;
        else if (status->triaging_since[number] == 0)
            status->triaging_since[number] = seconds;
    }
}

void status_update(Status *status, Arena *scratch, const Tally *tally) {
    const Plan *plan = status->campaign->plan;
    if (!status->findings) {
        status->findings = ARENA_ARRAY(status->arena, int, plan->targets.count);
        status->triaging_since = ARENA_ARRAY(status->arena, double, plan->jobs);
    }
    while (status->announced < tally->checkpoint.hit_count)
        announce(status, scratch, &tally->checkpoint.hits[status->announced++]);
    watch_workers(status, tally->seconds);
    double gap = fmin(fmax(status->logged, SHORTEST_GAP_SECONDS), LONGEST_GAP_SECONDS);
    if (console_is_live(stderr)) {
        draw(status, scratch, tally);
    } else if (tally->seconds >= status->logged + gap) {
        log_line(status, scratch, tally);
        status->logged = tally->seconds;
    }
}
