# Figure 10. $flightsN: distance, length flown, flights. $meansN: distance, mean length.
set xlabel "Distance to the target's memory (bits)"
set ylabel "Distance flown (bits)"
set xrange [-1:genes + 0.5]
set yrange [-1:genes + 0.5]
do for [i = 1:2] {
    eval panel(i, 2, 1)
    set title heading[i] offset 0, -0.6
    own = colour(method[i])
    plot x with lines dashtype 2 linecolor rgb "#888888" title "As far as the target", \
         sprintf("$flights%d", i) using 1:2:(0.4 * sqrt($3)) with points pointtype 7 \
             pointsize variable linecolor rgb own notitle, \
         keyentry with points pointtype 7 linecolor rgb "#888888" title "Flights (area: count)", \
         sprintf("$means%d", i) using 1:2 with lines linewidth 2 linecolor rgb ink title "Mean"
}
