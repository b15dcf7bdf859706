#include "base/cores.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>

#include "base/cgroup.h"

int usable_cores(void) {
    cpu_set_t allowed;
    const int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return (int)fmin(count, ceil(cgroup_cores("")));
}

void cores_unbind(void) {
    unsetenv("OMP_PROC_BIND");
    unsetenv("OMP_PLACES");
    unsetenv("GOMP_CPU_AFFINITY");
    unsetenv("KMP_AFFINITY");
}
