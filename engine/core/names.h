/* Help for a name that was mistyped. */
#pragma once

#include "core/error.h"

/* The one of @names, up to a NULL, that @name is probably a slip for; or NULL. */
const char *sc_nearest_name (const char *name, const char *const *names);

/* Fails with "@complaint: did you mean …? Choose from …". */
bool sc_fail_choice (GError **error, const char *complaint, const char *name,
                     const char *const *names);

/* The position of @name, which may be NULL, among @names; or −1, failing with "there is no @what
 * …". */
int32_t sc_choose_name (const char *name, const char *const *names, const char *what,
                        GError **error);
