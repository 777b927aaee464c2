#include "harness/triage/repeats.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "corpus/case/settings.h"

#include "harness/exec/observe.h"
#include "harness/support/process.h"
#include "oracles/survey.h"

Repeats *repeats_new(void) {
    Repeats *repeats = process_share(sizeof(Repeats));
    process_make_lock(&repeats->lock);
    return repeats;
}

void repeats_free(Repeats *repeats) {
    munmap(repeats, sizeof(Repeats));
}

int repeats_source(int target, bool is_planted) {
    return 2 * target + is_planted;
}

uint64_t repeats_symptom(Arena *arena, const Outcome *outcome) {
    const char *symptom = signature_symptom(arena, outcome);
    return text_hash(symptom, strlen(symptom));
}

static bool same_trigger(const Trigger *a, const Trigger *b) {
    return a->source == b->source && a->calls == b->calls && a->symptom == b->symptom &&
           a->is_named == b->is_named && traits_within(&a->traits, &b->traits) &&
           traits_within(&b->traits, &a->traits);
}

void repeats_add_trigger(Repeats *repeats, const Trigger *trigger) {
    process_lock(&repeats->lock);
    int at = 0;
    while (at < repeats->trigger_count && !same_trigger(&repeats->triggers[at], trigger))
        at++;
    if (at == repeats->trigger_count && at < MOST_TRIGGERS) {
        repeats->triggers[at] = *trigger;
        repeats->trigger_count++;
    }
    process_unlock(&repeats->lock);
}

const Trigger *repeats_named_by(const Repeats *repeats, Arena *arena, int source,
                                const Outcome *outcome) {
    uint64_t symptom = repeats_symptom(arena, outcome);
    const Trigger *best = NULL;
    for (const Trigger *trigger = repeats->triggers;
         trigger < repeats->triggers + repeats->trigger_count; trigger++)
        if (trigger->is_named && trigger->source == source && trigger->symptom == symptom &&
            (!best || best->calls == NO_CALLS_KNOWN))
            best = trigger;
    return best;
}

static char class_of(double number) {
    return number < 0 ? '-' : number == 0 ? '0' : number == 1 ? '1' : '+';
}

static void add_variable(Text *form, const Program *program, int variable) {
    for (const Input *input = program->inputs; input < program->inputs + program->input_count;
         input++) {
        if (input->variable != variable)
            continue;
        bool is_dynamic = false;
        for (int axis = 0; axis < input->rank; axis++)
            is_dynamic |= input->dims[axis].name != NULL;
        text_printf(form, "%s %d%d%d", dtype_name(input->dtype), is_dynamic, input->constant,
                    input->layout != NULL);
    }
}

static void add_expr(Text *form, const Program *program, const Expr *expr) {
    text_add_char(form, '(');
    if (expr && expr->kind == EXPR_CALL)
        text_printf(form, "%s%s", OPS[expr->op].name, expr->in_place ? "_" : "");
    else if (expr && expr->kind == EXPR_VARIABLE)
        add_variable(form, program, expr->variable);
    else if (expr && expr->kind == EXPR_LITERAL && expr->type == TYPE_WORD)
        text_printf(form, "'%s'", expr->word);
    else if (expr && expr->kind == EXPR_LITERAL)
        text_printf(form, "%d %c", expr->type,
                    expr->type == TYPE_FLOAT ? class_of(expr->real)
                    : expr->type == TYPE_INT || expr->type == TYPE_BOOL
                        ? class_of((double)expr->integer)
                    : expr->type == TYPE_DTYPE ? 'a' + (int)expr->dtype
                                               : ' ');
    for (int slot = 0; expr && slot < expr->count; slot++)
        add_expr(form, program, expr->children[slot]);
    text_add_char(form, ')');
}

// `t = f(x); return t` has the form of `return f(x)`.
uint64_t repeats_form(Arena *arena, int source, const Case *subject, const Outcome *outcome) {
    const Program *program = &subject->program;
    Text form = {arena};
    text_printf(&form, "%d %d %s %s ", source, outcome_needs_pack(outcome),
                signature_symptom(arena, outcome), settings_text(arena, &subject->settings));
    for (int i = 0; i < program->statement_count; i++)
        add_expr(&form, program, program->statements[i].value);
    for (int i = 0; i < program->output_count; i++)
        if (program->outputs[i]->kind == EXPR_CALL || program->statement_count == 0)
            add_expr(&form, program, program->outputs[i]);
    Survey survey = survey_case(arena, subject);
    for (const Use *use = survey.uses; use < survey.uses + survey.use_count; use++)
        text_printf(&form, " %x %d", use->edges, use->empties);
    return text_hash(form.bytes, form.length) | 1;
}

static int slot_of(const Repeats *repeats, uint64_t form) {
    int slot = (int)((form >> 32) % MOST_FORMS);
    while (repeats->forms[slot].form && repeats->forms[slot].form != form)
        slot = (slot + 1) % MOST_FORMS;
    return slot;
}

void repeats_add_form(Repeats *repeats, uint64_t form, const char *id) {
    process_lock(&repeats->lock);
    int slot = slot_of(repeats, form);
    if (!repeats->forms[slot].form && repeats->form_count < MOST_FORMS / 2) {
        snprintf(repeats->forms[slot].id, sizeof repeats->forms[slot].id, "%s", id);
        repeats->forms[slot].form = form;
        repeats->form_count++;
    }
    process_unlock(&repeats->lock);
}

const char *repeats_find_form(Repeats *repeats, uint64_t form, int64_t *uses) {
    process_lock(&repeats->lock);
    int slot = slot_of(repeats, form);
    bool is_there = repeats->forms[slot].form == form;
    if (is_there && uses)
        *uses = ++repeats->forms[slot].uses;
    process_unlock(&repeats->lock);
    return is_there ? repeats->forms[slot].id : NULL;
}
