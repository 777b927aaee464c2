// A program as SVG: a box for each input, each call that gives a tensor, and each output, in rows
// from top to bottom. A dashed arrow carries only a size or an item.
#include <math.h>
#include <string.h>

#include "reports/html/sections.h"

enum { MOST_BOXES = 48 };
static const double BOX_HEIGHT = 42, ROW_PITCH = 68, GAP = 16, LETTER = 7.3, PADDING = 12, BOW = 28;

// A wide drawing shrinks this far to fit, and then scrolls.
static const double LEAST_SCALE = 0.7;

typedef uint64_t Boxes; // a bit for each

typedef struct {
    Boxes tensors, scalars;
} Sources;

typedef struct {
    const char *kind, *label, *type;
    Sources sources;
    int row;
    double x, width; // x is its middle
} Box;

typedef struct {
    int statement;
    const Expr *call;
    const char *type;
} Typed;

typedef struct {
    Arena *arena;
    int run, statement;
    int typed_count;
    Typed *typed;
    int variable_count;
    Sources *variables;
    const Expr *unpacking; // the call whose tuple the next statement may take an item of
    Sources unpacked;      // what that call read

    int count; // beyond MOST_BOXES if they did not fit
    Box boxes[MOST_BOXES];
    int rows;
    double width;
} Drawing;

static const char *type_text(Arena *arena, const Tensor *tensor) {
    return arena_printf(arena, "%s%s", dtype_name(tensor->dtype),
                        shape_text(arena, &tensor->shape));
}

static void note_type(void *context, const Observation *seen) {
    Drawing *drawing = context;
    if (seen->run == drawing->run && seen->call->type == TYPE_TENSOR)
        ARENA_PUSH(drawing->arena, drawing->typed, drawing->typed_count,
                   (Typed){seen->statement, seen->call, type_text(drawing->arena, seen->tensor)});
}

static const char *type_of(const Drawing *drawing, const Expr *call) {
    for (int i = 0; i < drawing->typed_count; i++)
        if (drawing->typed[i].statement == drawing->statement && drawing->typed[i].call == call)
            return drawing->typed[i].type;
    return "";
}

static bool has(Boxes boxes, int box) {
    return boxes >> box & 1;
}

static Sources add_box(Drawing *drawing, Box box) {
    if (drawing->count++ >= MOST_BOXES)
        return (Sources){0};
    size_t letters = strlen(box.label) > strlen(box.type) ? strlen(box.label) : strlen(box.type);
    box.width = (double)letters * LETTER + 2 * PADDING;
    for (int i = 0; i < drawing->count - 1; i++)
        if (has(box.sources.tensors | box.sources.scalars, i) && drawing->boxes[i].row >= box.row)
            box.row = drawing->boxes[i].row + 1;
    drawing->boxes[drawing->count - 1] = box;
    return (Sources){(Boxes)1 << (drawing->count - 1)};
}

// Who reads a written tensor afterwards, reads it from the write.
static void redirect(Drawing *drawing, Sources written, Sources write) {
    for (int i = 0; i < drawing->variable_count; i++)
        if (drawing->variables[i].tensors == written.tensors && written.tensors)
            drawing->variables[i] = write;
}

static const char *type_of_box(const Drawing *drawing, Sources sources) {
    for (int i = 0; i < drawing->count && i < MOST_BOXES; i++)
        if (has(sources.tensors, i))
            return drawing->boxes[i].type;
    return "";
}

// `t[i] += v` ends by storing to t[i] what it has updated.
static void store_back(Drawing *drawing, const Expr *base, Sources updated) {
    if (base->kind != EXPR_VARIABLE)
        return;
    Sources whole = drawing->variables[base->variable];
    redirect(drawing, whole,
             add_box(drawing, (Box){"call",
                                    "setitem, in place",
                                    type_of_box(drawing, whole),
                                    {whole.tensors | updated.tensors}}));
}

static Sources trace(Drawing *drawing, const Expr *expr) {
    if (!expr || expr->kind == EXPR_LITERAL || drawing->count > MOST_BOXES)
        return (Sources){0};
    if (expr->kind == EXPR_VARIABLE)
        return drawing->variables[expr->variable];
    bool is_next_item = drawing->unpacking && expr_unpacks_after(drawing->unpacking, expr);
    Sources all = is_next_item ? drawing->unpacked : (Sources){0}, written = {0};
    for (int i = 0; !is_next_item && i < expr->count; i++) {
        Sources part = trace(drawing, expr->children[i]);
        all = (Sources){all.tensors | part.tensors, all.scalars | part.scalars};
        if (expr->kind == EXPR_CALL && expr->in_place && i == (expr->op == OP_SETITEM))
            written = part;
    }
    if (expr->kind != EXPR_CALL)
        return all;
    drawing->unpacking = expr->picks ? expr : NULL;
    drawing->unpacked = all;
    Returns returns = OPS[expr->op].returns;
    bool is_tuple =
        expr->type == TYPE_LIST && (returns == RETURNS_PAIR || returns == RETURNS_TENSORS);
    if (expr->type != TYPE_TENSOR && !is_tuple)
        return (Sources){0, all.tensors | all.scalars};
    bool is_python = OPS[expr->op].group == GROUP_SCALAR; // it joins or cuts tuples
    if (is_python && is_tuple)
        return all;
    const char *name = is_python ? "item of a tuple" : OPS[expr->op].name;
    Sources result = add_box(
        drawing,
        (Box){"call", expr->in_place ? arena_printf(drawing->arena, "%s, in place", name) : name,
              is_tuple ? "tuple" : type_of(drawing, expr), all});
    redirect(drawing, written, result);
    if (expr_updates_index(expr))
        store_back(drawing, expr->children[0]->children[0], result);
    return result;
}

static void trace_program(Drawing *drawing, const Case *subject) {
    const Program *program = &subject->program;
    for (int i = 0; i < program->input_count; i++)
        drawing->variables[program->inputs[i].variable] = add_box(
            drawing, (Box){"input", program_input_name(program, i),
                           type_text(drawing->arena, &subject->runs[drawing->run].inputs[i])});
    for (; drawing->statement < program->statement_count; drawing->statement++) {
        const Statement *statement = &program->statements[drawing->statement];
        Sources sources = trace(drawing, statement->value);
        if (statement->variable != NO_VARIABLE)
            drawing->variables[statement->variable] = sources;
    }
    for (int i = 0; i < program->output_count; i++) {
        Sources sources = trace(drawing, program->outputs[i]);
        add_box(drawing, (Box){"output", arena_printf(drawing->arena, "output %d", i + 1),
                               type_of_box(drawing, sources), sources});
    }
}

static bool feeds(const Drawing *drawing, int from, int to) {
    const Sources *sources = &drawing->boxes[to].sources;
    return has(sources->tensors | sources->scalars, from);
}

// Each box moves down to just above its first reader, which keeps arrows short.
static void settle_rows(Drawing *drawing) {
    for (int i = drawing->count - 1; i >= 0; i--) {
        int nearest = 0;
        for (int reader = i + 1; reader < drawing->count; reader++)
            if (feeds(drawing, i, reader) && (!nearest || drawing->boxes[reader].row < nearest))
                nearest = drawing->boxes[reader].row;
        Box *box = &drawing->boxes[i];
        box->row = nearest ? nearest - 1 : box->row;
        drawing->rows = box->row >= drawing->rows ? box->row + 1 : drawing->rows;
    }
}

// Rows are centred on x = 0.
static void place_rows(Drawing *drawing) {
    for (int row = 0; row < drawing->rows; row++) {
        double width = -GAP;
        for (int i = 0; i < drawing->count; i++)
            width += drawing->boxes[i].row == row ? drawing->boxes[i].width + GAP : 0;
        double left = -width / 2;
        for (Box *box = drawing->boxes; box < drawing->boxes + drawing->count; box++) {
            if (box->row != row)
                continue;
            box->x = left + box->width / 2;
            left += box->width + GAP;
        }
        drawing->width = fmax(drawing->width, width);
    }
}

// An arrow that skips rows goes round their boxes, on the nearer side.
static double detour(const Drawing *drawing, const Box *from, const Box *to) {
    double reach = 0;
    for (const Box *box = drawing->boxes; box < drawing->boxes + drawing->count; box++)
        if (box->row > from->row && box->row < to->row)
            reach = fmax(reach, fabs(box->x) + box->width / 2);
    reach += BOW / 2;
    return from->x + to->x < 0 ? -reach : reach;
}

static void add_arrow(Text *page, const Drawing *drawing, const Box *from, const Box *to,
                      bool dashed) {
    double x = from->x, y = from->row * ROW_PITCH + BOX_HEIGHT, end = to->row * ROW_PITCH;
    double half = (ROW_PITCH - BOX_HEIGHT) / 2, reach = to->width / 2 - PADDING;
    double side = to->row > from->row + 1 ? detour(drawing, from, to) : x;
    double tip = to->x + fmax(-reach, fmin(reach, (side - to->x) / 3));
    markup(page, "<path class='arrow%s' d='M%.1f %.1f", dashed ? " dashed" : "", x, y);
    if (to->row > from->row + 1) {
        markup(page, "C%.1f %.1f %.1f %.1f %.1f %.1fV%.1f", x, y + half, side, y + half, side,
               y + 2 * half, end - 2 * half);
    }
    markup(page, "C%.1f %.1f %.1f %.1f %.1f %.1f'/><path class='tip' d='M%.1f %.1fl-4 -6h8z'/>\n",
           side, end - half, tip, end - half - 6, tip, end - 5, tip, end);
}

static void add_shapes(Text *page, const Drawing *drawing) {
    for (int to = 0; to < drawing->count; to++) {
        const Box *box = &drawing->boxes[to];
        double top = box->row * ROW_PITCH;
        for (int from = 0; from < to; from++)
            if (feeds(drawing, from, to))
                add_arrow(page, drawing, &drawing->boxes[from], box,
                          !has(box->sources.tensors, from));
        markup(
            page,
            "<g class='%s'><rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' rx='6'/>"
            "<text x='%.1f' y='%.1f'>%s</text><text class='type' x='%.1f' y='%.1f'>%s</text></g>\n",
            box->kind, box->x - box->width / 2, top, box->width, BOX_HEIGHT, box->x, top + 17,
            box->label, box->x, top + 33, box->type);
    }
}

bool drawing_add(Text *page, const Case *subject, int run) {
    Arena scratch = {0};
    int variables = subject->program.variable_count;
    Drawing drawing = {&scratch, run, .variable_count = variables,
                       .variables = ARENA_ARRAY(&scratch, Sources, variables)};
    reference_observe(&scratch, subject, note_type, &drawing);
    trace_program(&drawing, subject);
    bool fits = drawing.count <= MOST_BOXES;
    if (fits) {
        settle_rows(&drawing);
        place_rows(&drawing);
        double width = drawing.width + 2 * BOW;
        double height = (drawing.rows - 1) * ROW_PITCH + BOX_HEIGHT + 4;
        markup(page,
               "<div class='scroll'><svg class='graph' role='img' aria-label='The graph of the "
               "program' width='%.1f' style='min-width: %.1fpx' viewBox='%.1f -2 %.1f %.1f'>\n",
               width, width * LEAST_SCALE, -width / 2, width, height);
        add_shapes(page, &drawing);
        markup(page, "</svg></div>\n");
    }
    arena_free(&scratch);
    return fits;
}
