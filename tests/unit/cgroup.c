#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/cgroup.h"
#include "base/file.h"
#include "base/path.h"
#include "support/unit.h"

typedef struct {
    double cores, memory;
} limits;

/* `files` are pairs of a path below /sys/fs/cgroup and its text. */
static limits limits_with(const char *groups, const char *const *files) {
    char root[] = "/tmp/crow-cgroup-XXXXXX";
    assert_non_null(mkdtemp(root));
    assert_true(file_write(path_of("%s/proc/self/cgroup", root).text, groups, strlen(groups)));
    for (; *files; files += 2)
        assert_true(file_write(path_of("%s/sys/fs/cgroup/%s", root, files[0]).text, files[1],
                               strlen(files[1])));
    const limits found = {cgroup_cores(root), cgroup_memory(root)};
    assert_true(path_remove(root));
    return found;
}

#define LIMITS(groups, ...) limits_with(groups, (const char *const[]){__VA_ARGS__, nullptr})

static void a_pod_limits_its_containers(void **) {
    const limits found = LIMITS("0::/pods/a/b\n", "pods/a/cpu.max", "250000 100000\n",
                                "pods/a/b/cpu.max", "max 100000\n", "pods/memory.max", "9000\n",
                                "pods/a/b/memory.max", "4000\n", "pods/c/cpu.max", "1 100000\n");
    assert_close(found.cores, 2.5, 0);
    assert_close(found.memory, 4000, 0);
}

static void docker_shows_a_version_1_group_at_the_top(void **) {
    const limits found =
        LIMITS("5:cpuset:/other\n4:cpu,cpuacct:/docker/f00\n", "cpu/cpu.cfs_quota_us", "200000\n",
               "cpu/cpu.cfs_period_us", "100000\n");
    assert_close(found.cores, 2, 0);
    assert_true(isinf(found.memory));
}

static void slurm_limits_a_job_below_the_top(void **) {
    const limits found = LIMITS(
        "7:memory:/slurm/uid_1/job_2/step_0\n3:cpu:/\n0::/\n", "memory/memory.limit_in_bytes",
        "9223372036854771712\n", "memory/slurm/uid_1/job_2/memory.limit_in_bytes", "8000\n",
        "cpu/cpu.cfs_quota_us", "-1\n", "cpu/cpu.cfs_period_us", "100000\n");
    assert_close(found.memory, 8000, 0);
    assert_true(isinf(found.cores));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pod_limits_its_containers),
        cmocka_unit_test(docker_shows_a_version_1_group_at_the_top),
        cmocka_unit_test(slurm_limits_a_job_below_the_top),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
