/* The parts of Node-API that the addon uses. Its ABI is stable, so building needs no node. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct napi_env *napi_env;
typedef struct napi_value *napi_value;
typedef struct napi_ref *napi_ref;
typedef struct napi_scope *napi_scope;
typedef struct napi_call *napi_call;
typedef napi_value napi_callback(napi_env env, napi_call call);

/* Each gives 0 on success. */
int napi_add_env_cleanup_hook(napi_env env, void (*hook)(void *), void *argument);
int napi_call_function(napi_env env, napi_value receiver, napi_value function, size_t count,
                       const napi_value *arguments, napi_value *result);
int napi_create_function(napi_env env, const char *name, size_t length, napi_callback *callback,
                         void *data, napi_value *result);
int napi_create_reference(napi_env env, napi_value value, uint32_t count, napi_ref *result);
int napi_get_buffer_info(napi_env env, napi_value value, void **data, size_t *length);
int napi_get_cb_info(napi_env env, napi_call call, size_t *count, napi_value *arguments,
                     napi_value *receiver, void **data);
int napi_get_reference_value(napi_env env, napi_ref reference, napi_value *result);
int napi_get_value_int32(napi_env env, napi_value value, int32_t *result);
int napi_open_handle_scope(napi_env env, napi_scope *result);
int napi_set_named_property(napi_env env, napi_value object, const char *name, napi_value value);

/* Node calls this in each thread that loads the addon. */
__attribute__((visibility("default"))) napi_value napi_register_module_v1(napi_env env,
                                                                          napi_value exports);
