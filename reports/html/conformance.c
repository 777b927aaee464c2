// For each backend, the matrix of operators by edges, and what was unsupported.
//
// A generated case has many operators, so its failure says little about any one. Only the reduced
// case of an open finding makes a cell red.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "reports/html/sections.h"

typedef enum { LOOK_FINDING, LOOK_PASSED, LOOK_UNSUPPORTED, LOOK_UNSETTLED, LOOK_UNTRIED } Look;

static const struct {
    const char *class, *sign, *meaning;
} LOOKS[] = {
    [LOOK_FINDING] = {"bug", "×", "in an open finding"},
    [LOOK_PASSED] = {"passed", "✓", "passed"},
    [LOOK_UNSUPPORTED] = {"unsupported", "–", "only in unsupported cases"},
    [LOOK_UNSETTLED] = {"unsettled", "?", "only in cases that failed"},
    [LOOK_UNTRIED] = {"untried", "", "not met"},
};

typedef struct {
    CellCounts counts;
    CoveredCell covered;
    int finding_count;
    const Entry **findings;
} Cell;

typedef struct {
    int number;
    const char *backend;
    Cell *cells;
    int runs; // that have kept their details
    int64_t judged, surveyed, unsupported_total;
    Counts unsupported;
} Sheet;

static void add_part(Arena *arena, Sheet *sheet, const BackendRecord *part) {
    sheet->runs++;
    sheet->surveyed += part->surveyed;
    sheet->unsupported_total += part->verdicts[VERDICT_UNSUPPORTED];
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        sheet->judged += part->verdicts[verdict];
    for (int cell = 0; cell < MATRIX_CELLS; cell++)
        for (int fate = 0; fate < FATE_COUNT; fate++)
            sheet->cells[cell].counts[fate] += part->cells[cell][fate];
    for (int i = 0; i < part->unsupported.count; i++)
        counts_add(arena, &sheet->unsupported, part->unsupported.items[i]);
}

static void mark_finding(Arena *arena, Sheet *sheet, const Entry *entry) {
    Expectation expectation;
    Diagnostic invalid;
    if (!entry->finding.reduced ||
        !reference_expect(arena, &entry->subject, &expectation, &invalid))
        return;
    Survey survey = survey_case(arena, &entry->subject);
    for (const Use *use = survey.uses; use < survey.uses + survey.use_count; use++) {
        for (int column = 0; column < MATRIX_COLUMNS; column++) {
            Cell *cell = &sheet->cells[matrix_cell(matrix_row(use->op), column)];
            bool listed = cell->finding_count && cell->findings[cell->finding_count - 1] == entry;
            if (matrix_columns(use) >> column & 1 && !listed)
                ARENA_PUSH(arena, cell->findings, cell->finding_count, entry);
        }
    }
}

static Sheet make_sheet(Arena *arena, const Report *report, const char *backend, int number) {
    Sheet sheet = {number, backend, ARENA_ARRAY(arena, Cell, MATRIX_CELLS)};
    const CoveredCell *covered = coverage_find(report->coverage, backend);
    for (int cell = 0; covered && cell < MATRIX_CELLS; cell++)
        sheet.cells[cell].covered = covered[cell];
    for (int i = 0; i < report->history->run_count; i++) {
        const RunRecord *run = &report->history->runs[i];
        for (int at = 0; at < run->backend_count; at++)
            if (run->backends[at].cells && strcmp(run->backends[at].backend, backend) == 0)
                add_part(arena, &sheet, &run->backends[at]);
    }
    const Entry **order = ranking_order(arena, report->catalog);
    for (int i = 0; i < report->catalog->count; i++)
        if (strcmp(order[i]->finding.backend, backend) == 0)
            mark_finding(arena, &sheet, order[i]);
    return sheet;
}

static bool has_met(const Cell *cell, Fate fate) {
    return cell->counts[fate] > 0 || cell->covered.samples[fate];
}

static Look look_of(const Cell *cell) {
    if (cell->finding_count > 0 && !track_is_fixed(&cell->findings[0]->track))
        return LOOK_FINDING;
    if (has_met(cell, FATE_PASSED))
        return LOOK_PASSED;
    if (has_met(cell, FATE_FAILED) || cell->finding_count > 0)
        return LOOK_UNSETTLED;
    return has_met(cell, FATE_UNSUPPORTED) ? LOOK_UNSUPPORTED : LOOK_UNTRIED;
}

// The plain column comes first.
static int column_at(int place) {
    return (place + MATRIX_PLAIN) % MATRIX_COLUMNS;
}

static void add_row(Text *page, const Sheet *sheet, OpId op) {
    markup(page, "<tr><th scope='row'>%s</th>", OPS[op].name);
    for (int place = 0; place < MATRIX_COLUMNS; place++) {
        int cell = matrix_cell(op, column_at(place));
        Look look = look_of(&sheet->cells[cell]);
        const char *name = matrix_cell_name(page->arena, cell);
        if (look == LOOK_UNTRIED)
            markup(page, "<td></td>");
        else
            markup(page, "<td><a class='%s' href='#b%d.%s' title='%s: %s'>%s</a></td>",
                   LOOKS[look].class, sheet->number, name, name, LOOKS[look].meaning,
                   LOOKS[look].sign);
    }
    markup(page, "</tr>\n");
}

static void add_group(Text *page, const Sheet *sheet, OpGroup group) {
    const char initial[] = {(char)toupper(*GROUP_NAMES[group]), 0};
    markup(page, "<table class='matrix'><thead><tr><th>%s%s</th>", initial, GROUP_NAMES[group] + 1);
    for (int place = 0; place < MATRIX_COLUMNS; place++)
        markup(page, "<th scope='col'><span>%s</span></th>", matrix_column_name(column_at(place)));
    markup(page, "</tr></thead><tbody>\n");
    for (OpId op = 0; (int)op < op_count(); op++)
        if (OPS[op].group == group && matrix_row(op) == op)
            add_row(page, sheet, op);
    markup(page, "</tbody></table>\n");
}

// Hidden until its cell is followed.
static void add_panel(Text *page, const Sheet *sheet, int position) {
    static const char *const SAMPLE_TITLES[FATE_COUNT] = {"passed", "was unsupported", "failed"};
    Arena *arena = page->arena;
    const Cell *cell = &sheet->cells[position];
    markup(page,
           "<aside class='panel' id='b%d.%s'><a class='close' href='#close'>Close</a>"
           "<h3>%s, %s, on %s</h3><p>Cases with it: %s passed, %s unsupported, %s failed.</p>",
           sheet->number, matrix_cell_name(arena, position), OPS[position / MATRIX_COLUMNS].name,
           matrix_column_name(position % MATRIX_COLUMNS), sheet->backend,
           markup_number(arena, cell->counts[FATE_PASSED]),
           markup_number(arena, cell->counts[FATE_UNSUPPORTED]),
           markup_number(arena, cell->counts[FATE_FAILED]));
    if (cell->finding_count > 0) {
        markup(page, "<ul class='links'>");
        for (int i = 0; i < cell->finding_count; i++)
            findings_link(page, cell->findings[i]);
        markup(page, "</ul>");
    }
    for (int fate = 0; fate < FATE_COUNT; fate++) {
        if (!cell->covered.samples[fate])
            continue;
        markup(page, "<h4>The shortest that %s</h4>", SAMPLE_TITLES[fate]);
        markup_code(page, cell->covered.samples[fate], false);
    }
    markup(page, "</aside>\n");
}

static int compare_commonness(const void *one, const void *other) {
    const Counted *a = one, *b = other;
    return a->count != b->count ? (a->count > b->count ? -1 : 1) : strcmp(a->name, b->name);
}

static void add_unsupported(Text *page, Sheet *sheet) {
    Arena *arena = page->arena;
    Counts *reasons = &sheet->unsupported;
    markup(page, "<h3>%s</h3><p class='faint'>%s of %s, in %s.</p>\n", sheet->backend,
           sheet->unsupported_total ? markup_number(arena, sheet->unsupported_total) : "None",
           markup_amount(arena, sheet->judged, "case"), markup_amount(arena, sheet->runs, "run"));
    if (reasons->count == 0)
        return;
    qsort(reasons->items, (size_t)reasons->count, sizeof(Counted), compare_commonness);
    markup(page, "<table class='list reasons'><tr><th class='number'>Cases</th><th>Why, by the "
                 "first of each kind</th></tr>\n");
    for (const Counted *reason = reasons->items; reason < reasons->items + reasons->count;
         reason++) {
        // A message as it was reads better than its normalized message, from which the numbers are
        // gone.
        const char *text = reason->example ? reason->example : reason->name;
        markup(page, "<tr><td class='number'>%s</td><td>%s</td></tr>\n",
               markup_number(arena, reason->count), arena_string(arena, text, strcspn(text, "\n")));
    }
    markup(page, "</table>\n");
}

static void add_matrix(Text *page, const Sheet *sheet) {
    Arena *arena = page->arena;
    int looks[COUNT_OF(LOOKS)] = {0};
    for (int cell = 0; cell < MATRIX_CELLS; cell++)
        looks[look_of(&sheet->cells[cell])]++;
    markup(page, "<details class='sheet'%s><summary><h3>%s</h3>", sheet->number ? "" : " open",
           sheet->backend);
    for (Look look = 0; look < LOOK_UNTRIED; look++)
        markup(page, " <span class='key'><i class='%s'>%s</i> %d %s</span>", LOOKS[look].class,
               LOOKS[look].sign, looks[look], LOOKS[look].meaning);
    markup(page, "</summary><p class='faint'>The counts are of %s out of %s, in %s.</p>\n",
           markup_amount(arena, sheet->surveyed, "case"), markup_number(arena, sheet->judged),
           markup_amount(arena, sheet->runs, "run"));
    markup(page, "<div class='matrices'>\n");
    for (int group = GROUP_SCALAR + 1; group < GROUP_COUNT; group++)
        add_group(page, sheet, (OpGroup)group);
    markup(page, "</div>\n");
    for (int cell = 0; cell < MATRIX_CELLS; cell++)
        if (look_of(&sheet->cells[cell]) != LOOK_UNTRIED)
            add_panel(page, sheet, cell);
    markup(page, "</details>\n");
}

void conformance_section(Text *page, const Report *report) {
    Arena *arena = page->arena;
    Counts backends = {0};
    for (int i = 0; i < report->coverage->count; i++)
        counts_add(arena, &backends, (Counted){report->coverage->backends[i].backend});
    for (int i = 0; i < report->catalog->count; i++)
        counts_add(arena, &backends, (Counted){report->catalog->entries[i].finding.backend});
    Sheet *sheets = ARENA_ARRAY(arena, Sheet, backends.count);
    markup(page, "<section id='conformance'><h2>Conformance</h2><p class='faint'>Operators by "
                 "edges. A cell leads to its cases; an empty one was not met, or cannot be.</p>\n");
    for (int i = 0; i < backends.count; i++) {
        sheets[i] = make_sheet(arena, report, backends.items[i].name, i);
        add_matrix(page, &sheets[i]);
    }
    markup(page, "</section>\n<section id='unsupported'><h2>Unsupported</h2>\n");
    for (int i = 0; i < backends.count; i++)
        add_unsupported(page, &sheets[i]);
    markup(page, "</section>\n");
}
