/* Crystallographic Binary Files. */
#pragma once

#include "io/format.h"

extern const ScFormat sc_cbf_format;
