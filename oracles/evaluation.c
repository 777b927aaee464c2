#include "oracles/evaluation.h"

#include "corpus/case/aliases.h"
#include "oracles/interpreter/sampling.h"

static void begin_statement(Machine *machine) {
    if (machine->sampling)
        sample_log_begin_statement(&machine->sampling->log);
}

static Status check_types(Evaluation *evaluation) {
    if (!evaluation->type_traces)
        return STATUS_OK;
    uint64_t *seen = &evaluation->type_traces[evaluation->statement];
    uint64_t trace = evaluation->machine.type_trace | UINT64_C(1) << 63; // 0 means not yet seen
    if (*seen && *seen != trace) {
        evaluation->machine.message = "a value has another rank or length than in an earlier run";
        return STATUS_INVALID;
    }
    *seen = trace;
    return STATUS_OK;
}

// Every returned value is evaluated before any is read, since a later one may write to it.
static Status finish(Evaluation *evaluation, const Program *program, RunExpectation *expected) {
    Machine *machine = &evaluation->machine;
    Statement returned = {NO_VARIABLE,
                          expr_list(machine->arena, program->outputs, program->output_count)};
    Value outputs;
    begin_statement(machine);
    Status status = interpreter_execute(machine, &returned, &outputs);
    if (status == STATUS_OK)
        status = check_types(evaluation);
    begin_statement(machine);
    expected->outputs = ARENA_ARRAY(machine->arena, Expected, program->output_count);
    expected->inputs_after = ARENA_ARRAY(machine->arena, Expected, program->input_count);
    for (int i = 0; status == STATUS_OK && i < program->output_count; i++)
        status = interpreter_read(machine, outputs.items[i].view, &expected->outputs[i]);
    for (int i = 0; status == STATUS_OK && i < program->input_count; i++)
        status = interpreter_read(machine, machine->variables[program->inputs[i].variable].view,
                                  &expected->inputs_after[i]);
    return status;
}

// As by a statement before the program, which no watcher sees and which other runs need not have.
static Status bind_alias(Machine *machine, const Program *program, const Input *input,
                         Alias alias) {
    Statement binding = {input->variable, alias_expr(machine->arena, program, alias)};
    void (*watch)(void *, const Call *, Value) = machine->watch;
    uint64_t type_trace = machine->type_trace;
    machine->watch = NULL;
    Status status = interpreter_execute(machine, &binding, NULL);
    machine->watch = watch;
    machine->type_trace = type_trace;
    return status;
}

static Status bind_input(Machine *machine, const Program *program, const Run *run, int position) {
    const Input *input = &program->inputs[position];
    Alias alias = run_alias(run, position);
    return alias.kind == ALIAS_NONE ? interpreter_bind_input(machine, input, &run->inputs[position])
                                    : bind_alias(machine, program, input, alias);
}

static Status evaluate(Evaluation *evaluation, const Program *program, const Run *run,
                       RunExpectation *expected) {
    Status status = STATUS_OK;
    evaluation->statement = -1;
    begin_statement(&evaluation->machine);
    for (int i = 0; status == STATUS_OK && i < program->input_count; i++)
        status = bind_input(&evaluation->machine, program, run, i);
    while (status == STATUS_OK && ++evaluation->statement < program->statement_count) {
        begin_statement(&evaluation->machine);
        status = interpreter_execute(&evaluation->machine,
                                     &program->statements[evaluation->statement], NULL);
        if (status == STATUS_OK)
            status = check_types(evaluation);
    }
    return status == STATUS_OK ? finish(evaluation, program, expected) : status;
}

Status evaluation_run(Evaluation *evaluation, const Program *program, const Run *run,
                      RunExpectation *expected) {
    Arena scratch = {0};
    evaluation->machine.scratch = &scratch;
    Status status = evaluate(evaluation, program, run, expected);
    evaluation->machine.scratch = NULL;
    arena_free(&scratch);
    return status;
}
