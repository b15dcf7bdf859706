#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <sysexits.h>
#include <unistd.h>

#include "base/error.h"
#include "support/unit.h"

#undef fail /* cmocka has one too */

static int exit_status_after(failure_kind kind, const char *line) {
    fflush(nullptr);
    if (fork() == 0) {
        close(STDERR_FILENO);
        must(fail_as(kind, "%s", line));
        _exit(0);
    }
    int status;
    wait(&status);
    return WEXITSTATUS(status);
}

static void the_exit_status_follows_the_kind_and_not_the_wording(void **) {
    assert_int_equal(exit_status_after(FAILURE_GPU_MEMORY, "unable to find an engine"),
                     EX_TEMPFAIL);
    assert_int_equal(exit_status_after(FAILURE_OTHER, "cannot read out of GPU memory.png"),
                     EXIT_FAILURE);
}

static void a_later_failure_has_its_own_kind(void **) {
    fail_as(FAILURE_GPU_MEMORY, "first");
    fail_as(failure_cause(), "while training: %s", failure());
    assert_string_equal(failure(), "while training: first");
    assert_int_equal(failure_cause(), FAILURE_GPU_MEMORY);
    fail("%s", "second");
    assert_int_equal(failure_cause(), FAILURE_OTHER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exit_status_follows_the_kind_and_not_the_wording),
        cmocka_unit_test(a_later_failure_has_its_own_kind),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
