// The reducer's state, and what its passes share. A pass edits a draft of the best case so far and
// offers it. It may guess: an edit that is invalid, no smaller or already tried costs no question
// to the predicate.
#ifndef EDGEWISE_REDUCER_H
#define EDGEWISE_REDUCER_H

#include "corpus/case/name_table.h"
#include "generators/reduce/measure.h"
#include "generators/reduce/predicate.h"

typedef struct {
    ReducePredicate *predicate;
    void *context;
    ReduceStep step; // of the pass under way
    bool stopped;
    bool prunes; // offers lose their dead code, unless the failure has turned out to need it
    const Expr *recounted; // if set, offers get other data: see draft_recount

    Arena best_arena; // holds the next three, until an offer is accepted
    Case best;
    Sites sites;
    Measure measure;

    Arena *drafts;   // emptied before each step
    NameTable tried; // the fingerprints of what the predicate has seen
    // The best case is. Once it is not, no candidate may be, or it could not pass after a fix.
    bool vague;
    // Likewise, or a compiler that checks what PyTorch skips would be blamed for that.
    bool malformed;
    // The best case needs the second oracle. Once it does not, no candidate gets that slow one.
    bool estimated;
} Reducer;

typedef enum { OFFER_INVALID, OFFER_DECLINED, OFFER_ACCEPTED } Offer;

// After OFFER_ACCEPTED every draft, site and expression from before is gone, so a step returns.
Offer reducer_offer(Reducer *reducer, Case *draft);

static inline bool reducer_try(Reducer *reducer, Case draft) {
    return reducer_offer(reducer, &draft) == OFFER_ACCEPTED;
}

// Of the best case.
Case reducer_draft(Reducer *reducer);

// Offers the best case with another expression at the site.
bool reducer_try_at(Reducer *reducer, const Site *site, const Expr *replacement);
bool reducer_try_map(Reducer *reducer, ExprMap *map, void *context);

// A copy that shares nothing: renamed, printed and parsed again, with inputs only, and with its
// static sizes taken from the data. False if that does not make a well-formed case.
bool case_rebuild(Arena *arena, const Case *draft, Case *rebuilt);

// Steps. Each returns true as soon as an offer is accepted.

// drop.c
bool drop_dead_code(Reducer *reducer);
bool drop_runs(Reducer *reducer);
bool drop_outputs(Reducer *reducer);
bool drop_ending(Reducer *reducer);
bool drop_statement_chunks(Reducer *reducer);
bool drop_statement(Reducer *reducer, const Site *site);
bool drop_unused_input(Reducer *reducer, int input);
bool return_intermediate(Reducer *reducer, const Site *site);
bool return_input(Reducer *reducer, int input);
// values.c
bool replace_by_input(Reducer *reducer, const Site *site);
bool replace_write_by_input(Reducer *reducer, const Site *site);
bool replace_by_literal(Reducer *reducer, const Site *site);
// expressions.c
bool replace_by_operand(Reducer *reducer, const Site *site);
bool inline_all_variables(Reducer *reducer);
bool inline_variable(Reducer *reducer, const Site *site);
bool drop_arguments(Reducer *reducer, const Site *site);
bool shrink_literal(Reducer *reducer, const Site *site);
bool respell_all(Reducer *reducer);
bool respell(Reducer *reducer, const Site *site);
// writes.c
bool try_store(Reducer *reducer, const Site *site, const Expr *target, const Expr *index,
               const Expr *value);
bool simplify_write(Reducer *reducer, const Site *site);
bool simplify_write_over_new_data(Reducer *reducer, const Site *site);
// operators.c
bool use_synonym(Reducer *reducer, const Site *site);
bool simplify_operator(Reducer *reducer, const Site *site);
// composites.c
bool inline_composite(Reducer *reducer, const Site *site);
// scale.c
bool scale_sizes(Reducer *reducer);
// sizes.c and ranks.c
bool site_is_position(const Site *site); // or a size
Tensor tensor_head(Arena *arena, const Tensor *tensor, int axis, int64_t size);
bool make_static(Reducer *reducer, int input);
bool shrink_sizes(Reducer *reducer, int input);
bool shrink_rank(Reducer *reducer, int input);
// aliases.c
bool simplify_alias(Reducer *reducer, int input);
// inputs.c
bool simplify_storage(Reducer *reducer, int input);
bool simplify_dtype(Reducer *reducer, int input);
bool simplify_dtype_argument(Reducer *reducer, const Site *site);
bool simplify_data(Reducer *reducer, int input);

// No edit makes a tensor with more elements than this out of a smaller one.
enum { MOST_NEW_ELEMENTS = 1 << 16 };

#endif
