/* Lets scripts written for adxv steer a window. */
#pragma once

#include "exchange/remote/listener.h"
#include "window/window.h"

/* The window keeps @listener. */
void sc_window_obey (ScShell *window, ScListener *listener);
