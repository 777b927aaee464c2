#include "harness/campaign/kept_cases.h"

#include <math.h>
#include <string.h>
#include <sys/mman.h>

#include "corpus/case/case_file.h"
#include "harness/support/process.h"

// A case whose file is longer is kept with fewer runs.
enum { LONGEST_CASE = 1 << 16 };
// A case costs its operators, this many more, and one for each so many elements of its inputs.
enum { FIXED_COST = 4, ELEMENTS_PER_OPERATOR = 150 };
// After this many mutants, a case is drawn half as often.
static const double MUTANTS_TO_HALVE = 16;
// For each setting that differs from those of the round.
static const double CHANCE_UNDER_OTHER_SETTING = 0.1;

typedef struct {
    uint64_t id;
    size_t length; // of its text; 0 while that is being written
    Fired fired;
    SettingKeys settings;
    int cost;
    int64_t mutants, failures;
    bool is_earlier;
} Kept;

struct KeptCases {
    const Target *target;
    ReachStats *reach_stats;
    bool draws_earlier;

    pthread_mutex_t lock; // guards all below
    int count;
    Kept cases[MOST_KEPT_CASES];
    int keepers[MOST_FOLLOWED];          // by rewrite: how many of them wake it
    _Atomic int smallest[MOST_FOLLOWED]; // by rewrite: the cost of its cheapest case yet, or 0
    char texts[MOST_KEPT_CASES][LONGEST_CASE];
};

KeptCases *kept_cases_new(const Target *target, ReachStats *reach_stats, bool draws_earlier) {
    KeptCases *kept_cases = process_share(sizeof(KeptCases));
    kept_cases->target = target;
    kept_cases->reach_stats = reach_stats;
    kept_cases->draws_earlier = draws_earlier;
    process_make_lock(&kept_cases->lock);
    return kept_cases;
}

void kept_cases_free(KeptCases *kept_cases) {
    munmap(kept_cases, sizeof(KeptCases));
}

// Each rewrite's rarity is shared among the cases that wake it.
static double worth_of(const KeptCases *kept_cases, const Kept *kept) {
    double rarity = 0;
    for (int i = 0; i < kept->fired.count; i++) {
        int number = kept->fired.numbers[i];
        rarity += reach_stats_rarity(kept_cases->reach_stats, number) /
                  fmax(kept_cases->keepers[number], 1);
    }
    // In a small case a mutation is likelier to touch what the rewrite looks at.
    double burden = kept->cost * (1 + (double)kept->failures);
    return rarity / (burden * burden) / (1 + (double)kept->mutants / MUTANTS_TO_HALVE);
}

// The only case of a rewrite goes last.
static double worth_keeping(const KeptCases *kept_cases, const Kept *kept) {
    double worth = worth_of(kept_cases, kept);
    for (int i = 0; i < kept->fired.count; i++)
        if (kept_cases->keepers[kept->fired.numbers[i]] == 1)
            worth += reach_stats_weight(kept_cases->reach_stats, kept->fired.numbers[i]);
    return worth;
}

static void count_keepers(KeptCases *kept_cases, const Kept *kept, int change) {
    for (int i = 0; i < kept->fired.count; i++)
        kept_cases->keepers[kept->fired.numbers[i]] += change;
}

// With the case counted among the keepers. -1 if it is worth the least itself.
static int place_for(const KeptCases *kept_cases, const Kept *kept) {
    if (kept_cases->count < MOST_KEPT_CASES)
        return kept_cases->count;
    int place = -1;
    double least = worth_keeping(kept_cases, kept);
    for (int i = 0; i < kept_cases->count; i++) {
        double worth = worth_keeping(kept_cases, &kept_cases->cases[i]);
        if (worth < least) {
            least = worth;
            place = i;
        }
    }
    return place;
}

static void add(KeptCases *kept_cases, Kept kept, const char *text) {
    size_t length = strlen(text);
    if (length > LONGEST_CASE || kept.fired.count == 0)
        return;
    kept.id = text_hash(text, length);
    process_lock(&kept_cases->lock);
    count_keepers(kept_cases, &kept, 1);
    int place = place_for(kept_cases, &kept);
    count_keepers(kept_cases, place < 0 ? &kept : &kept_cases->cases[place], -1);
    if (place >= 0) {
        kept_cases->cases[place] = kept;
        memcpy(kept_cases->texts[place], text, length);
        kept_cases->cases[place].length = length;
        kept_cases->count += place == kept_cases->count;
    }
    process_unlock(&kept_cases->lock);
}

static bool has_place_for(KeptCases *kept_cases, const Kept *kept) {
    process_lock(&kept_cases->lock);
    count_keepers(kept_cases, kept, 1);
    bool has_place = place_for(kept_cases, kept) >= 0;
    count_keepers(kept_cases, kept, -1);
    process_unlock(&kept_cases->lock);
    return has_place;
}

// Returns whether it is the first or the smallest case of some rewrite.
static bool note_size(KeptCases *kept_cases, const Kept *kept) {
    bool is_smallest = false;
    for (int i = 0; i < kept->fired.count; i++) {
        _Atomic int *smallest = &kept_cases->smallest[kept->fired.numbers[i]];
        if (*smallest == 0 || kept->cost < *smallest) {
            *smallest = kept->cost;
            is_smallest = true;
        }
    }
    return is_smallest;
}

static Kept describe(const KeptCases *kept_cases, const Case *subject, const Fired *fired) {
    int64_t elements = 0;
    for (int i = 0; i < subject->program.input_count; i++)
        elements += tensor_count(&subject->runs[0].inputs[i]);
    return (Kept){.fired = *fired,
                  setting_keys_of(kept_cases->target, &subject->settings),
                  FIXED_COST + program_operator_count(&subject->program) +
                      (int)(elements / ELEMENTS_PER_OPERATOR)};
}

// The mutator works the outputs out again.
static const char *encode_inputs(Arena *arena, const Case *subject) {
    Case bare = {subject->program, subject->run_count, ARENA_ARRAY(arena, Run, subject->run_count),
                 .settings = subject->settings};
    for (int run = 0; run < bare.run_count; run++)
        bare.runs[run] = run_without_results(&subject->runs[run]);
    const char *text = case_encode_line(arena, &bare);
    while (strlen(text) > LONGEST_CASE && bare.run_count > 1) {
        bare.run_count /= 2;
        text = case_encode_line(arena, &bare);
    }
    return text;
}

void kept_cases_offer(KeptCases *kept_cases, Arena *arena, const Case *subject,
                      const Fired *fired) {
    Kept kept = describe(kept_cases, subject, fired);
    bool has_new_pair = reach_stats_add_pairs(kept_cases->reach_stats, fired);
    if ((note_size(kept_cases, &kept) || has_new_pair) && has_place_for(kept_cases, &kept))
        add(kept_cases, kept, encode_inputs(arena, subject));
}

static double chance_of(const KeptCases *kept_cases, const Kept *kept,
                        const SettingKeys *settings) {
    if (kept->length == 0 || (kept->is_earlier && !kept_cases->draws_earlier))
        return 0;
    double chance = worth_of(kept_cases, kept);
    for (int i = settings ? setting_keys_distance(&kept->settings, settings) : 0; i > 0; i--)
        chance *= CHANCE_UNDER_OTHER_SETTING;
    return chance;
}

bool kept_cases_draw(KeptCases *kept_cases, Arena *arena, Random *random,
                     const SettingKeys *settings, Parent *parent) {
    int drawn = -1;
    double total = 0;
    process_lock(&kept_cases->lock);
    for (int i = 0; i < kept_cases->count; i++) {
        double chance = chance_of(kept_cases, &kept_cases->cases[i], settings);
        total += chance;
        if (random_fraction(random) * total < chance)
            drawn = i;
    }
    if (drawn >= 0) {
        const Kept *kept = &kept_cases->cases[drawn];
        *parent = (Parent){kept->id, arena_string(arena, kept_cases->texts[drawn], kept->length),
                           kept->settings};
    }
    process_unlock(&kept_cases->lock);
    return drawn >= 0;
}

void kept_cases_note_mutant(KeptCases *kept_cases, uint64_t id, bool has_failed) {
    process_lock(&kept_cases->lock);
    for (Kept *kept = kept_cases->cases; kept < kept_cases->cases + kept_cases->count; kept++) {
        kept->mutants += kept->id == id;
        kept->failures += kept->id == id && has_failed;
    }
    process_unlock(&kept_cases->lock);
}

void kept_cases_restore(KeptCases *kept_cases, const BackendFeedback *saved) {
    Arena scratch = {0};
    for (int i = 0; i < saved->kept_count; i++, arena_reset(&scratch)) {
        const KeptRecord *record = &saved->kept[i];
        Case subject;
        if (!case_decode(&scratch, record->text, strlen(record->text), &subject, &(Diagnostic){0}))
            continue;
        Fired fired = reach_stats_fired(kept_cases->reach_stats, &record->rewrites);
        Kept kept = describe(kept_cases, &subject, &fired);
        kept.mutants = record->mutants;
        kept.failures = record->failures;
        kept.is_earlier = true;
        if (kept_cases->draws_earlier) {
            reach_stats_add_pairs(kept_cases->reach_stats, &fired);
            note_size(kept_cases, &kept);
        }
        add(kept_cases, kept, record->text);
    }
    arena_free(&scratch);
}

void kept_cases_record(Arena *arena, KeptCases *kept_cases, BackendFeedback *saved) {
    process_lock(&kept_cases->lock);
    for (int at = 0; at < kept_cases->count; at++) {
        const Kept *kept = &kept_cases->cases[at];
        KeptRecord record = {arena_string(arena, kept_cases->texts[at], kept->length),
                             .mutants = kept->mutants, kept->failures};
        for (int i = 0; i < kept->fired.count; i++)
            ARENA_PUSH(arena, record.rewrites.lines, record.rewrites.count,
                       shared_names_text(&kept_cases->reach_stats->names, kept->fired.numbers[i]));
        if (kept->length > 0)
            ARENA_PUSH(arena, saved->kept, saved->kept_count, record);
    }
    process_unlock(&kept_cases->lock);
}
