#include "family/v8/record/addon/addon.h"

#include <string.h>

static void export(napi_env env, napi_value exports, const char *name, napi_callback *callback)
{
    napi_value function;
    if (!napi_create_function(env, name, strlen(name), callback, NULL, &function))
        napi_set_named_property(env, exports, name, function);
}

napi_value napi_register_module_v1(napi_env env, napi_value exports)
{
    export(env, exports, "join", join_thread);
    export(env, exports, "leave", leave_thread);
    export(env, exports, "catchSignal", catch_signal);
    export(env, exports, "signalSelf", signal_self);
    export(env, exports, "replaceProcess", replace_process);
    return exports;
}
