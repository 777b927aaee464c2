// The lines of a motif before its body. On an error, both leave it in the lexer.
#ifndef EDGEWISE_MOTIFS_HEADER_H
#define EDGEWISE_MOTIFS_HEADER_H

#include "corpus/case/lexer.h"
#include "generators/motifs/motif.h"

// `@weight(4)`
bool header_parse_weight(Lexer *lexer, int *weight);
// `def name(x: float[n], ...):`
bool header_parse(Lexer *lexer, Motif *motif);

#endif
