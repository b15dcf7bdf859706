#include <stdlib.h>
#include <string.h>

#include "base/csv.h"
#include "base/memory.h"
#include "support/unit.h"

static const char *const NAMES[] = {"genome", "accuracy"};

static bool first_accuracy(const char *text, double *value, int *line) {
    csv_table table;
    int columns[2];
    bool read = csv_from_bytes(&table, "t.csv", text, strlen(text)) &&
                csv_find_header(&table, NAMES, 2, columns) &&
                csv_number(&table, 0, columns[1], value);
    if (read) {
        assert_string_equal(csv_text(&table, 0, columns[0]), "010");
        *line = table.rows[0].line;
    }
    csv_release(&table);
    return read;
}

static void every_way_of_saving_reads_the_same(void **) {
    const struct {
        const char *text;
        int line;
    } files[] = {
        {"genome,accuracy\n010,0.5\n", 2},
        {"genome,accuracy\r010,0.5", 2},
        {"\xEF\xBB\xBFGenome;ACCURACY\r\n\r\n;\r\n010;0,5\r\n", 4},
        {"Results, first try\n\naccuracy\tgenome\n50 %\t010\n", 4},
        {"\"a title\non two lines\",\n genome , \" accuracy\"\n\"010\",\"0,5\",\n", 4},
    };
    for (int i = 0; i < COUNT_OF(files); i++) {
        double value = 0;
        int line = 0;
        assert_true(first_accuracy(files[i].text, &value, &line));
        assert_true(value == 0.5);
        assert_int_equal(line, files[i].line);
    }
}

static void refusals_name_the_cause(void **) {
    const char *const cases[][2] = {
        {"", "t.csv is empty"},
        {"genome,score\n010,1\n", "no column named 'accuracy'"},
        {"genome,accuracy,Accuracy\n010,1,2\n", "two columns are named 'accuracy'"},
        {"genome,accuracy\n\n010,high\n", "line 3: 'high' is not a number"},
        {"genome,accuracy\n010,nan\n", "'nan' is not a number"},
        {"genome,accuracy\n010\n", "'' is not a number"},
        {"genome,accuracy\n010,\"1,234\"\n", "could be thousands"},
        {"genome,accuracy\n010,\"0.5\n011,0.6\n", "line 2: a quote is never closed"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        double value;
        int line;
        assert_false(first_accuracy(cases[i][0], &value, &line));
        assert_non_null(strstr(failure(), cases[i][1]));
    }
}

static void thousands_are_never_read_as_decimals(void **) {
    const struct {
        const char *rows;
        double value; /* 0 for a refusal */
    } cases[] = {
        {"genome;accuracy\n010;1.200\n011;950\n", 0},
        {"genome;accuracy;epochs\n010;2.000;1,5\n", 0},
        {"genome,accuracy,epochs\n010,2.000,\"1,5\"\n", 0},
        {"genome\taccuracy\n010\t-1.200\n", 0},
        {"genome\taccuracy\n010\t1,200\n", 0},
        {"genome;accuracy\n010;1,200\n011;0.5\n", 0},
        {"genome;accuracy\n010;1.200,5\n", 0},
        {"genome;accuracy\n010;1.200.000\n", 0},
        {"genome;accuracy\n010;1 200\n", 0},
        {"genome,accuracy\n010,1.200\n", 1.2},
        {"genome;accuracy\n010;1,200\n", 1.2},
        {"genome;accuracy\n010;1.200\n011;0.950\n", 1.2},
        {"genome\taccuracy\n010\t1,200\n011\t12,5\n", 1.2},
        {"genome;accuracy\n010;1.2000\n", 1.2},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        double value = 0;
        int line;
        const bool read = first_accuracy(cases[i].rows, &value, &line);
        assert_true(read ? value == cases[i].value
                         : !cases[i].value && strstr(failure(), "line 2"));
    }
}

static void text_stays_text(void **) {
    const char *const cases[][2] = {
        {"cat", "cat"}, {"=1+1", "'=1+1"}, {"a,\"b\"", "\"a,\"\"b\"\"\""}, {"@a;b", "\"'@a;b\""}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char *written;
        size_t size;
        FILE *stream = open_memstream(&written, &size);
        csv_put_text(stream, cases[i][0]);
        fclose(stream);
        assert_string_equal(written, cases[i][1]);
        free(written);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_reads_the_same),
        cmocka_unit_test(refusals_name_the_cause),
        cmocka_unit_test(thousands_are_never_read_as_decimals),
        cmocka_unit_test(text_stays_text),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
