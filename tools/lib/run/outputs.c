#include "run/outputs.h"

#include "base/memory.h"
#include "settings/layout.h"

static bool any_run(const run_context *) {
    return true;
}

static bool run_has_front(const run_context *run) {
    return run_is_search(run) && run->searches[0].pareto;
}

const run_output OUTPUTS[] = {
    {"model.safetensors", "summarize", run_makes_model},
    {"model.onnx", "export", run_makes_model},
    {"report.html", "report", run_is_search},
    {"front.csv", "summarize", run_has_front},
    {"front.svg", "figure", run_has_front},
    {SUMMARY_FILE, "summarize", any_run},
    {"predictions.csv", "summarize", run_makes_model},
    {"trainings.csv", "summarize", any_run},
};

const int OUTPUT_COUNT = COUNT_OF(OUTPUTS);
static_assert(COUNT_OF(OUTPUTS) <= MAX_OUTPUTS);
