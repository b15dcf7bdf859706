/* Finds and loads the back end that a setting names. */
#pragma once

#include "train/backend.h"

typedef struct {
    const char *name;      /* "cpu", "torch" or "cuda" */
    const char *precision; /* "fp32", "bf16", or "auto" for the fastest on this machine */
    int threads;           /* 0 for every core */
} backend_request;

typedef struct {
    const backend *calls;
    const char *precision; /* "fp32" or "bf16" */
    const char *kernels;   /* such as "cpu-avx2" */
    bool on_gpu;
    int threads;
} loaded_backend;

/* Fails with a one-line reason where this build or machine can't serve the request. */
[[nodiscard]] bool backend_load(const backend_request *request, loaded_backend *loaded);

/* A build of the cpu back end. Those on oneDNN exist only where that library was found. */
typedef struct {
    const char *name, *precision;
    bool (*runs_here)(void);
} kernel_set;

/* Fastest first, and ended by {0}. */
extern const kernel_set CPU_KERNELS[];

/* One shared object by its name, such as "cpu-avx2", whether or not this CPU can run it. */
const backend *backend_open_library(const char *name);
