/* report.html: a finished run, for a reader who knows no machine learning. */
#pragma once

#include "report/record.h"

/* One file that needs no other. A part that cannot be made, for want of gnuplot, Graphviz or the
 * data set file, is replaced by a note, which also goes to standard error. */
[[nodiscard]] bool page_write(const record *run, const char *path);

/* For the page's parts. */

/* Writes `html` with each %s replaced by the next text, escaped. It takes no other conversion. */
void page_put(FILE *page, const char *html, ...) __attribute__((format(printf, 2, 3)));

/* Such as "97.5%", and empty for NaN. */
phrase page_share(double value);

/* The test score, its range, what guessing gets, and the copies that it leaves out. */
void page_put_headline(FILE *page, const record *run);

/* Each writes nothing for a run of release 0.1.0, whose summary lacks these figures. */
void page_put_classes(FILE *page, const record *run);
void page_put_calibration(FILE *page, const record *run);

/* Says that `part` is left out, because of `failure()`. */
void page_leave_out(FILE *page, const char *part);

/* The confusion of classes, the most confident mistakes, and the pictures that were left out. */
void page_put_mistakes(FILE *page, const record *run);
