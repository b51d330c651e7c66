/* What this copy of Spotcheck runs on. */
#pragma once

/* Versions, the processor, the GPUs and the engines, for a bug report; and so in English. */
char *sc_inventory (void);
