#include "base/cores.h"
#include "base/error.h"
#include "base/file.h"
#include "base/options.h"
#include "model/scoring.h"
#include "settings/layout.h"

static const char USAGE[] =
    "MODEL DATA\n"
    "Scores a model on labelled data, and prints JSON: accuracy, balanced accuracy, their\n"
    "intervals, and each class's precision and recall. MODEL is a run's folder or a safetensors\n"
    "file, and DATA is anything that `import` takes. Where DATA has a test split, only that is\n"
    "scored. Pictures that the model learned from are left out.";

int main(int argc, char **argv) {
    cores_unbind();
    backend_request wanted = {.name = "cpu", .precision = "fp32"};
    scoring_request request = {.source.data_dir = "data", .scratch = "cache"};
    source_request *source = &request.source;
    const char *destination = nullptr;
    const option options[] = {
        {"all", nullptr, "score every split, and the pictures that it learned from",
         .flag = &request.everything},
        {"labels", "WHERE", "as for import", .text = &source->labels},
        {"data-dir", "DIR", "where known data sets lie or go (data)", .text = &source->data_dir},
        {"server", "URL", "download from here, not the official site", .text = &source->server},
        {"cache", "DIR", "where an archive is unpacked (cache)", .text = &request.scratch},
        {"backend", "NAME", "cpu, torch or cuda (cpu)", .text = &wanted.name},
        {"precision", "NAME", "fp32, bf16 or auto (fp32)", .text = &wanted.precision},
        {"output", "FILE", "write the JSON here", .text = &destination},
        {0}};
    operands arguments = options_parse(argc, argv, USAGE, options);
    if (arguments.count != 2 || !*arguments.values[0] || !*arguments.values[1])
        die_usage("give a MODEL (a run's folder or a model file) and DATA (labelled pictures)");
    const file_path data = path_expanded(arguments.values[1]);
    const file_path data_dir = path_expanded(source->data_dir),
                    cache = path_expanded(request.scratch);
    source->data = data.text;
    source->data_dir = data_dir.text;
    request.scratch = cache.text;

    model network;
    loaded_backend loaded;
    scoring result;
    request.network = &network;
    request.backend = &loaded;
    must(model_load(&network, path_expanded(arguments.values[0]).text) &&
         backend_load(&wanted, &loaded) && scoring_run(&request, &result) &&
         scoring_write_json(&result, destination));
    scoring_explain(&result);
    scorecard_free(&result.card);
    model_free(&network);
    return 0;
}
