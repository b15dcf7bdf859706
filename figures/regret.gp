# Mean regret against trainings. $regretN: trainings, the mean of method[N], and the ends of its 95%
# interval.
curve(i) = sprintf("$regret%d", i)

last = 1
do for [i = 1:panels] {
    stats curve(i) using 1 nooutput
    last = STATS_max > last ? STATS_max : last
}

# The axis ends below the first few trainings' regret, which would flatten the rest.
highest = 0
do for [i = 1:panels] {
    stats curve(i) using ($1 >= last / 20.0 ? $4 : 0) nooutput
    highest = STATS_max > highest ? STATS_max : highest
}

# A method that isn't ours, such as Optuna's, is a broken line in a colour of its own.
shade(i) = place(method[i]) ? colour(method[i]) : "#7A4FB5"

head = 0
eval panel(1, 1, 1)
set xlabel "Trainings (different genomes)"
set ylabel "Mean regret in points, with 95% interval"
set xrange [0:last]
set yrange [0:highest > 0 ? highest : 1]
set key at graph 1, 1 right top maxrows auto
set style fill transparent solid 0.15 noborder
plot for [i = 1:panels] curve(i) using 1:3:4 with filledcurves linecolor rgb shade(i) notitle, \
     for [i = 1:panels] curve(i) using 1:2 with lines linewidth 2 dashtype 1 + !place(method[i]) \
         linecolor rgb shade(i) title heading[i]
