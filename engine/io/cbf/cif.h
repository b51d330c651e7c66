/* The text of a CIF, as a column of values for each tag. Nothing in it is an error: what cannot be
 * understood is left out. */
#pragma once

#include "core/header.h"

typedef struct ScCif ScCif;

ScCif *sc_cif_parse (const char *text);
void sc_cif_free (ScCif *cif);

/* Tags are in lower case, such as "_axis.id". */
uint32_t sc_cif_rows (const ScCif *cif, const char *tag);

/* NULL, or NAN, for a value that is missing, "." or "?". */
const char *sc_cif_text (const ScCif *cif, const char *tag, uint32_t row);
double sc_cif_number (const ScCif *cif, const char *tag, uint32_t row);

/* The first row in which @tag is @text, in any case; UINT32_MAX if there is none. */
uint32_t sc_cif_find (const ScCif *cif, const char *tag, const char *text);

/* Adds every tag but the two that hold the detector's header and the pixels. */
void sc_cif_describe (const ScCif *cif, ScHeader *header);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScCif, sc_cif_free)
