/* Fewer frames between a slider and its overlays. */
#pragma once

#include "pipeline/pipeline.h"

#include <gtk/gtk.h>

/* Without GL a frame takes longer than a quick finder does. So when a side changes, @window holds
 * its next frame back for a moment, to show the slider and both answers at once. */
void sc_pace_frames (GtkWidget *window, ScPipeline *pipeline);
