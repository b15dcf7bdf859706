#include "run/placement.h"

#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/cores.h"
#include "base/file.h"
#include "base/integers.h"
#include "base/path.h"
#include "budget/memory_fit.h"
#include "job/gpus.h"
#include "settings/setting_table.h"

/* Those of GPUS, as the launcher will find them. Free `pool->text` also after a failure. */
static bool find_gpus(const run_settings *settings, gpu_pool *pool) {
    char *visible = gpus_visible();
    const bool found = gpu_pool_choose(pool, visible, settings->gpus ? settings->gpus : "");
    free(visible);
    return found;
}

/* Sets the back end and its precision if it works. `gpu` is "" for a back end that needs none. */
static bool try_backend(run_settings *settings, backend_choice backend_to_try, const char *gpu) {
    const file_path tool = path_of_tool("try-backend");
    const char *precision = settings->precision ? PRECISION_NAMES[settings->precision] : "auto";
    const char *const call[] = {
        tool.text, "--gpu", gpu, "--precision", precision, BACKEND_NAMES[backend_to_try], nullptr};
    char *answer = child_output(call, "", nullptr);
    if (!answer) {
        const char *cause = strstr(failure(), "try-backend: ");
        return cause && fail("%s", cause + strlen("try-backend: "));
    }
    answer[strcspn(answer, "\n")] = '\0';
    const bool works = setting_parse(settings, setting_named("PRECISION"), answer);
    free(answer);
    settings->backend = backend_to_try;
    return works;
}

static bool try_gpus(run_settings *settings) {
    gpu_pool pool = {0};
    const bool found = find_gpus(settings, &pool);
    bool works = false;
    for (int i = 0; found && !works && i < pool.count; i++)
        works = try_backend(settings, BACKEND_CUDA, pool.names[i]);
    free(pool.text);
    return works;
}

/* Whether the user would expect a GPU to be used. WSL 2 lists its GPUs, but has no such device. */
static bool has_gpu(void) {
    char *visible = gpus_visible();
    const bool listed = *visible && *visible != '-';
    free(visible);
    return listed || (!getenv("CUDA_VISIBLE_DEVICES") && file_exists("/dev/nvidiactl"));
}

bool placement_choose_backend(run_context *run) {
    run_settings *settings = &run->setting;
    if (settings->backend == BACKEND_CUDA && settings->launcher == LAUNCHER_SLURM) {
        if (!settings->precision) /* a login node has no GPU to ask */
            settings->precision = PRECISION_BF16;
        return true;
    }
    if (settings->backend == BACKEND_CUDA)
        return try_gpus(settings);
    if (!settings->backend && has_gpu()) {
        if (try_gpus(settings))
            return true;
        notice("training on the CPU: %s", failure());
    }
    if (settings->backend == BACKEND_TORCH) { /* whose bits depend on the count */
        settings->fixed_threads.search = run_thread_count(run, false);
        settings->fixed_threads.lone = value_or(settings->threads, usable_cores());
    }
    return try_backend(settings, settings->backend ? settings->backend : BACKEND_CPU, "");
}

int placement_workers(const run_context *run, int jobs) {
    if (run->setting.launcher == LAUNCHER_SLURM)
        return jobs ? jobs
                    : (int)larger(usable_cores(),
                                  (size_t)value_or(run->setting.flock, 0) * run->method_count);
    const int wanted = jobs ? jobs : (int)larger(1, usable_cores() / run_thread_count(run, false));
    return run_trains(run) && wanted > 1 ? memory_fit_workers(run, wanted) : wanted;
}

int placement_busy_workers(const run_context *run, int jobs) {
    const run_settings *settings = &run->setting;
    int workers = placement_workers(run, jobs);
    gpu_pool pool = {0};
    if (settings->backend == BACKEND_CUDA && settings->launcher != LAUNCHER_SLURM &&
        find_gpus(settings, &pool))
        workers = smaller(workers, pool.count * settings->gpu_slots);
    free(pool.text);
    return workers;
}
