# Mean regret against trainings, from regret.csv, to standard output. After the first column, each
# method has three: the mean, and the ends of its 95% interval. Load style.gp first.
set datafile separator comma
stats "regret.csv" using 1 nooutput
last_column = STATS_columns
trainings = STATS_max

# The axis ends below the first few trainings' regret, which would flatten the rest.
array names[last_column]
highest = 0
do for [i = 2:last_column:3] {
    stats "regret.csv" every ::0::0 using (names[i] = strcol(i), 0) nooutput
    stats "regret.csv" using ($1 >= trainings / 20 ? column(i + 2) : 0) nooutput
    highest = STATS_max > highest ? STATS_max : highest
}
ink(i) = place(names[i]) ? colour(names[i]) : "#7A4FB5"

set terminal svg size 760,460 font "sans-serif,13" background "white"
set xlabel "Trainings (different genomes)"
set ylabel "Mean regret in points, with 95% interval"
set xrange [0:trainings]
set yrange [0:highest > 0 ? highest : 1]
set key top right
set style fill transparent solid 0.15 noborder
plot for [i = 2:last_column:3] "regret.csv" skip 1 using 1:i + 1:i + 2 \
         with filledcurves linecolor rgb ink(i) notitle, \
     for [i = 2:last_column:3] "regret.csv" skip 1 using 1:i \
         with lines linewidth 2 dashtype 1 + !place(names[i]) linecolor rgb ink(i) \
         title names[i]
