/* What the preload script cannot do in JavaScript. node.d.ts has the arguments. */
#pragma once

#include "family/v8/record/addon/napi.h"

napi_callback join_thread, leave_thread, catch_signal, signal_self, replace_process;
