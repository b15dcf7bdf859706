#include "run/run.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/sealed.h"
#include "settings/layout.h"
#include "settings/setting_table.h"
#include "settings/settings.h"

static const shape DEFAULT_IMAGE = {32, 32, 3};
enum { DEFAULT_CLASSES = 10 };

static network_frame frame_of(const run_context *run) {
    network_frame frame = {DEFAULT_IMAGE, DEFAULT_CLASSES, .dense = run_integer(run, "DENSE")};
    if (field_is_set(run->data, "classes")) {
        frame.input = (shape){field_integer(run->data, "height"), field_integer(run->data, "width"),
                              field_integer(run->data, "channels")};
        frame.classes = field_integer(run->data, "classes");
    }
    setting_list(run_text(run, "WIDTHS"), frame.widths, MAX_STAGES);
    return frame;
}

static digest table_fingerprint(const fitness_table *table) {
    const genome last = genome_of_rank(&table->space, table->count - 1);
    const genome_text text = genome_print(&table->space, &last);
    const digest parts[] = {
        digest_of(text.text, strlen(text.text)),
        digest_of(table->accuracies, table->count * sizeof *table->accuracies),
        digest_of(table->sizes, table->sizes ? table->count * sizeof *table->sizes : 0)};
    return digest_of(parts, sizeof parts);
}

static bool open_table(run_context *run) {
    const char *path = run_text(run, "TABLE");
    if (!table_read(path, &run->table))
        return false;
    run->space = run->table.space;
    cJSON *data = cJSON_CreateObject();
    put_text(data, "name", path_name(path).text);
    put_text(data, "fingerprint", table_fingerprint(&run->table).text);
    bool same = settings_describe_data(run->settings, "TABLE", data);
    run->data = field(run->settings, "data");
    return same;
}

static bool build_space(run_context *run) {
    if (run_has(run, "TABLE"))
        return open_table(run);
    int numbers[MAX_GENES];
    if (run_has(run, "GENES")) {
        int count = setting_list(run_text(run, "GENES"), numbers, MAX_GENES);
        return count <= MAX_GENES ? space_of_choices(&run->space, numbers, count)
                                  : fail("GENES has %d genes; the limit is %d", count, MAX_GENES);
    }
    int count = setting_list(run_text(run, "NODES"), numbers, MAX_STAGES);
    space_kind kind = field_is(run->settings, "SPACE", "wide") ? SPACE_WIDE : SPACE_PAPER;
    return space_of_networks(&run->space, kind, numbers, count, &run->frame);
}

static double number_or_zero(const run_context *run, const char *name) {
    return run_has(run, name) ? run_number(run, name) : 0;
}

static bool limit_space(run_context *run) {
    network_size limit = {(int64_t)number_or_zero(run, "MAX_PARAMETERS"),
                          (int64_t)number_or_zero(run, "MAX_FLOPS")};
    return !(limit.parameters || limit.flops) || space_limit(&run->space, limit);
}

static void list_searches(run_context *run) {
    char *names = text_format("%s", run_text(run, "METHOD")), *rest = names;
    while (rest && run->method_count < MAX_METHODS)
        run->searches[run->method_count++] =
            (search_settings){.space = &run->space,
                              .method = method_named(strsep(&rest, ",")),
                              .seed = (uint64_t)run_integer(run, "SEED"),
                              .flock = run_integer(run, "FLOCK"),
                              .pareto = field_is(run->settings, "OBJECTIVE", "pareto"),
                              .mutation_rate = number_or_zero(run, "MUTATION_RATE"),
                              .crossover_rate = number_or_zero(run, "CROSSOVER_RATE")};
    free(names);
}

void run_to_view(run_context *run, cJSON *settings) {
    *run = (run_context){.settings = settings, .data = field(settings, "data")};
    run->frame = frame_of(run);
    if (run_is_search(run))
        list_searches(run);
}

bool run_from_settings(run_context *run, cJSON *settings) {
    run_to_view(run, settings);
    return !run_is_search(run) || (build_space(run) && limit_space(run));
}

bool run_open(run_context *run) {
    cJSON *settings = sealed_read(SETTINGS_FILE);
    return settings && run_from_settings(run, settings);
}

bool run_open_search(run_context *run) {
    return run_open(run) && (run_is_search(run) || fail("this run is not a search"));
}

bool run_start_search(const run_context *run, int method, search_state *search) {
    const cJSON *texts = field(run->settings, "start"), *text;
    genome *starts = allocate(cJSON_GetArraySize(texts), sizeof *starts);
    int count = 0;
    bool valid = true;
    cJSON_ArrayForEach(text, texts) {
        if (valid && count < run->searches[method].flock &&
            !genome_parse(&run->space, text->valuestring, &starts[count++]))
            valid = fail("FROM searched another space: %s", failure());
    }
    valid = valid && search_start(search, &run->searches[method], starts, count);
    free(starts);
    return valid;
}

network_size run_network_size(const run_context *run, const char *text) {
    genome genes;
    if (run_is_search(run) && genome_parse(&run->space, text, &genes))
        return genome_size(&run->space, &genes);
    architecture network;
    network_plan plan;
    if (architecture_parse(text, &network) && architecture_plan(&network, &run->frame, &plan))
        return (network_size){plan_parameters(&plan), plan_flops(&plan)};
    return (network_size){0};
}
