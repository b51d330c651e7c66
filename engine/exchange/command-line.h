/* The command that gives what the window shows. */
#pragma once

#include "find/side.h"
#include "io/options.h"

/* For a shell: "spotcheck-cli find …" for one side, and "spotcheck-cli compare …" for two. */
char *sc_command_line (const ScFrame *frame, const ScOpenOptions *options, const ScSide *sides,
                       uint32_t count);
