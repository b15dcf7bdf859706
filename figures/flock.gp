# Figures 8, 9 and 12. $panelN: iteration, baseline, best memory, highest, lowest, mean, for
# method[N], with heading[N] and axis[N]. $paper, if `cited`: iteration, best memory, mean.
columns = panels > 1 ? 2 : 1
rows = (panels + 1) / 2
set xlabel "Iteration"
set xrange [-0.7:last + 0.7]
set xtics 0, whole_step(last)
set offsets 0, 0, graph 0.02, graph 0.02
set style fill solid noborder
if (exists("lowest")) { set yrange [lowest:highest] }

bar(value, half) = sprintf("using 1:2:($1 - %f):($1 + %f):2:%d with boxxyerror", half, half, value)
do for [i = 1:panels] {
    eval panel(i, columns, rows)
    set title heading[i] offset 0, -0.6
    set ylabel axis[i]
    data = sprintf("$panel%d", i)
    own = colour(method[i])
    key = cited ? own : ink
    eval "plot " . data . " " . bar(4, 0.4) . " linecolor rgb '#D5D5D5' title 'Highest', " . \
        data . " " . bar(5, 0.22) . " linecolor rgb '#A0A0A0' title 'Lowest', " . \
        data . " using 1:3 with lines linewidth 2.5 linecolor rgb own notitle, " . \
        data . " using 1:6 with linespoints linewidth 1.2 pointtype 7 pointsize 0.4 " . \
            "linecolor rgb own notitle, " . \
        "keyentry with lines linewidth 2.5 linecolor rgb key title 'Best so far', " . \
        "keyentry with linespoints pointtype 7 pointsize 0.4 linecolor rgb key title 'Mean'" . \
        (!cited ? "" : ", $paper using 1:(i == 2 ? $2 : NaN) with lines linewidth 2 dashtype 2 " . \
            "linecolor rgb ink title 'Paper best', " . \
        "$paper using 1:(i == 2 ? $3 : NaN) with lines dashtype 3 linewidth 1.5 " . \
            "linecolor rgb ink title 'Paper mean'")
}
