#include "base/cgroup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"

/* The number at `place` in a file. NaN for none, which the kernel also writes as "max" or -1. */
static double number_in(const char *folder, const char *name, int place) {
    char *text = file_read(path_of("%s/%s", folder, name).text, nullptr), *end = text;
    double number = 0;
    for (int i = 0; text && i <= place; i++)
        number = strtod(end, &end);
    free(text);
    return number > 0 ? number : NAN;
}

static double memory_of(const char *folder) {
    return fmin(number_in(folder, "memory.max", 0), number_in(folder, "memory.limit_in_bytes", 0));
}

static double cores_of(const char *folder) {
    return fmin(number_in(folder, "cpu.max", 0) / number_in(folder, "cpu.max", 1),
                number_in(folder, "cpu.cfs_quota_us", 0) /
                    number_in(folder, "cpu.cfs_period_us", 0));
}

/* A container may see its own group at the top of the mount, so absent folders are passed over. */
static double tightest_above(const char *mount, char *group, double (*limit_of)(const char *)) {
    double limit = INFINITY;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        limit = fmin(limit, limit_of(path_of("%s%s", mount, group).text));
    }
    return limit;
}

/* Each line of the list is "number:controllers:group". That of version 2 names no controllers. */
static double tightest(const char *root, const char *controller, double (*limit_of)(const char *)) {
    char *list = file_read(path_of("%s/proc/self/cgroup", root).text, nullptr), *rest = list;
    double limit = INFINITY;
    for (char *group; (group = strsep(&rest, "\n"));) {
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (group && (!*controllers || strstr(path_of(",%s,", controllers).text,
                                              path_of(",%s,", controller).text))) {
            const file_path mount =
                path_of("%s/sys/fs/cgroup/%s", root, *controllers ? controller : "");
            limit = fmin(limit, tightest_above(mount.text, group, limit_of));
        }
    }
    free(list);
    return limit;
}

double cgroup_memory(const char *root) {
    return tightest(root, "memory", memory_of);
}

double cgroup_cores(const char *root) {
    return tightest(root, "cpu", cores_of);
}
