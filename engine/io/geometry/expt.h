/* DIALS's experiment lists: the images, and the detector, beam and rotation of each. */
#pragma once

#include "core/frame.h"

typedef struct ScExpt ScExpt;

/* By its content. */
bool sc_is_expt (const char *path);

/* The last one is kept while its file is unchanged. Errors name the file. */
ScExpt *sc_expt_load (const char *path, GError **error);
/* Paths in it are taken from @folder. */
ScExpt *sc_expt_parse (const char *text, const char *folder, GError **error);
void sc_expt_unref (ScExpt *expt);

/* The paths of its images, in its order. One that is not where it says is looked for beside it. */
GPtrArray *sc_expt_files (const ScExpt *expt, GError **error);

/* Describes frame @index of the file @path by the experiment that has it, or else by the first. */
bool sc_expt_apply (const ScExpt *expt, const char *path, uint32_t index, bool sets_saturation,
                    ScFrame *frame, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScExpt, sc_expt_unref)
