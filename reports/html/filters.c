// The form that filters the findings. filters.js shows it, and works it.
#include "reports/html/sections.h"

void filters_add_attributes(Text *page, const Entry *entry) {
    Verdict verdict = entry->finding.outcome.verdict;
    markup(page, " data-state='%s' data-loudness='%s' data-verdict='%s' data-backend='%s'",
           condition_name(track_condition(&entry->track)), ranking_loudness(verdict),
           verdict_name(verdict), entry->finding.backend);
}

// A choice's `example` is its wording, where that is not its name.
static void add_menu(Text *page, const char *name, const char *label, const Counts *choices) {
    markup(page, "<label>%s <select name='%s'><option value=''>any</option>", label, name);
    for (int i = 0; i < choices->count; i++) {
        const Counted *choice = &choices->items[i];
        markup(page, "<option value='%s'>%s (%s)</option>", choice->name,
               choice->example ? choice->example : choice->name,
               markup_number(page->arena, choice->count));
    }
    markup(page, "</select></label>\n");
}

static Counts count_states(Arena *arena, const Entry *const *order, int count) {
    Counts states = {0};
    for (int i = 0; i < count; i++) {
        Condition condition = track_condition(&order[i]->track);
        counts_add(arena, &states,
                   (Counted){condition_name(condition), 1, ranking_condition_words(condition)});
    }
    return states;
}

// "silent" and "loud" each come before their verdicts.
static Counts count_symptoms(Arena *arena, const Entry *const *order, int count) {
    Counts symptoms = {0};
    for (Verdict verdict = 0; (int)verdict < VERDICT_COUNT; verdict++) {
        const char *loudness = ranking_loudness(verdict);
        for (int i = 0; i < count; i++) {
            if (order[i]->finding.outcome.verdict != verdict)
                continue;
            counts_add(arena, &symptoms,
                       (Counted){loudness, 1, arena_printf(arena, "all %s", loudness)});
            counts_add(arena, &symptoms, (Counted){verdict_name(verdict), 1});
        }
    }
    return symptoms;
}

static Counts count_backends(Arena *arena, const Entry *const *order, int count) {
    Counts backends = {0};
    for (int i = 0; i < count; i++)
        counts_add(arena, &backends, (Counted){order[i]->finding.backend, 1});
    return backends;
}

void filters_add(Text *page, const Entry *const *order, int count) {
    Arena *arena = page->arena;
    Counts states = count_states(arena, order, count),
           symptoms = count_symptoms(arena, order, count),
           backends = count_backends(arena, order, count);
    markup(page,
           "<form id='filters' role='search' autocomplete='off' hidden>\n"
           "<label class='words'>Text <input type='search' name='text' spellcheck='false' "
           "autocapitalize='none' placeholder='operator, message or id (press /)'></label>\n");
    add_menu(page, "state", "State", &states);
    add_menu(page, "symptom", "Symptom", &symptoms);
    add_menu(page, "backend", "Backend", &backends);
    markup(page, "<button type='button'>Clear</button><p role='status'></p></form>\n"
                 "<p id='no-match' hidden>No finding matches these filters. "
                 "<button type='button'>Show all</button></p>\n");
}
