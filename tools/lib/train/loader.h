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
bool backend_load(const backend_request *request, loaded_backend *loaded);
