#include "base/machine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include "base/cgroup.h"
#include "base/file.h"
#include "base/memory.h"

/* The rest of the line that has `label`, as a new string, or nullptr. */
static char *text_after(const char *path, const char *label) {
    char *text = file_read(path, nullptr), *found = text ? strstr(text, label) : nullptr;
    if (found) {
        found += strlen(label);
        found += strspn(found, "\t :");
        found = text_format("%.*s", (int)strcspn(found, "\n"), found);
    }
    free(text);
    return found;
}

/* Infinite where there is no such number. */
static double number_after(const char *path, const char *label) {
    char *text = text_after(path, label);
    double number = text ? strtod(text, nullptr) : 0;
    free(text);
    return number > 0 ? number : INFINITY;
}

double machine_memory(void) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    const double mapped = number_after("/proc/self/status", "VmSize") * 1024;
    return fmin(fmin(cgroup_memory(""), (double)limit.rlim_cur - (isfinite(mapped) ? mapped : 0)),
                number_after("/proc/meminfo", "MemTotal") * 1024);
}

double machine_free_memory(void) {
    return fmin(machine_memory(), number_after("/proc/meminfo", "MemAvailable") * 1024);
}

char *machine_cpu(void) {
    char *name = text_after("/proc/cpuinfo", "model name");
    struct utsname system;
    return name ? name : text_format("%s", uname(&system) == 0 ? system.machine : "unknown");
}
