/* The command that gives what the window shows. */
#pragma once

#include "analysis/prepare/preparation.h"
#include "run/side.h"

/* What a frame of the window may have been through. */
typedef struct
{
  const ScDataset *dataset; /* only needed if it is combined */
  ScCombine combine;
  const char *mask_file; /* or NULL */
} ScCommandExtras;

/* For a shell: "spotcheck-cli find …" for one side, and "spotcheck-cli compare …" for two. */
char *sc_command_line (const ScFrame *frame, const ScOpenOptions *options,
                       const ScCommandExtras *extras, const ScSide *sides, uint32_t count);
