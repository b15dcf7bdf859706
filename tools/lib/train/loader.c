#include "train/loader.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cores.h"
#include "base/error.h"

#ifdef __x86_64__
#include <sys/syscall.h>
#include <unistd.h>

static bool has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

static bool has_avx512(void) {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
}

static bool has_bf16(void) {
    return has_avx512() && __builtin_cpu_supports("avx512bf16");
}

/* Linux lends the tile registers only to a process that asks. */
static bool has_amx(void) {
    constexpr int REQUEST_PERMISSION = 0x1023;
    constexpr int TILE_DATA = 18;
    return has_bf16() && syscall(SYS_arch_prctl, REQUEST_PERMISSION, TILE_DATA) == 0;
}
#endif

static bool always(void) {
    return true;
}

const kernel_set CPU_KERNELS[] = {
#ifdef __x86_64__
    {"cpu-onednn-bf16", "bf16", has_amx}, {"cpu-avx512-bf16", "bf16", has_bf16},
    {"cpu-avx512", "fp32", has_avx512},   {"cpu-avx2", "fp32", has_avx2},
#endif
    {"cpu-portable", "fp32", always},     {0},
};

const backend *backend_open_library(const char *name) {
    char file[64];
    snprintf(file, sizeof file, "%s.so", name);
    /* By default an idle thread spins for milliseconds, which starves its fellows on a busy
     * machine. */
    setenv("GOMP_SPINCOUNT", "10000", false);
    void *library = dlopen(file, RTLD_NOW);
    const backend *calls = library ? dlsym(library, "crow_backend") : nullptr;
    if (!calls)
        fail("cannot load the back end: %s", dlerror());
    return calls;
}

static bool accepts(const backend_request *request, const char *precision) {
    return strcmp(request->precision, "auto") == 0 || strcmp(request->precision, precision) == 0;
}

static bool load_cpu(const backend_request *request, loaded_backend *loaded) {
    fail("this CPU has no instructions for PRECISION=%s", request->precision);
    for (const kernel_set *set = CPU_KERNELS; set->name; set++) {
        if (!accepts(request, set->precision) || !set->runs_here())
            continue;
        *loaded = (loaded_backend){backend_open_library(set->name), set->precision, set->name,
                                   false, loaded->threads};
        if (loaded->calls)
            return true;
    }
    return false;
}

/* The back end says why it can't use a GPU when it is given a network. */
static bool opens_a_network(const loaded_backend *loaded) {
    network_plan smallest;
    must(plan_begin(&smallest, (shape){1, 1, 1}, 2, 1) &&
         plan_add(&smallest, (layer){LAYER_CONVOLUTION, "convolution", .width = 1}) &&
         plan_add(&smallest, (layer){LAYER_FLATTEN, .name = "flatten"}) &&
         plan_add(&smallest, (layer){LAYER_CLASSIFIER, "classifier", .width = 2}));
    const engine_options options = {.batch = 1, .threads = 1, .on_gpu = loaded->on_gpu};
    engine *opened = loaded->calls->open(&smallest, &options);
    if (opened)
        loaded->calls->close(opened);
    return opened;
}

static bool load_torch(const backend_request *request, bool on_gpu, loaded_backend *loaded) {
    const char *precision = on_gpu ? "bf16" : "fp32";
    if (!accepts(request, precision))
        return fail("BACKEND=%s trains in %s only", request->name, precision);
    *loaded = (loaded_backend){backend_open_library("torch"), precision, on_gpu ? "cuda" : "torch",
                               on_gpu, loaded->threads};
    if (!loaded->calls)
        return fail("BACKEND=%s needs %s (%s)", request->name,
                    on_gpu ? "a GPU, and tools built with a CUDA libtorch"
                           : "tools built with libtorch",
                    failure());
    return !on_gpu || opens_a_network(loaded);
}

bool backend_load(const backend_request *request, loaded_backend *loaded) {
    loaded->threads = request->threads ? request->threads : usable_cores();
    if (strcmp(request->name, "cpu") == 0)
        return load_cpu(request, loaded);
    if (strcmp(request->name, "torch") == 0 || strcmp(request->name, "cuda") == 0)
        return load_torch(request, strcmp(request->name, "cuda") == 0, loaded);
    return fail("unknown back end '%s'; choose cpu, torch or cuda", request->name);
}
