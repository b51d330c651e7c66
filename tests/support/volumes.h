/* For the tests of image operations. */
#pragma once

#include "run/runner.h"
#include "support/support.h"

/* NULL, with the test skipped, if the engine cannot run here. */
ScRunner *runner_of (const char *engine);
/* "FILE:/DATASET" of the test data's image-ops folder, read without Spotcheck's readers. */
ScVolume *shared_volume (const char *place);
/* The same as a frame. */
ScFrame *shared_frame (const char *place);
