# Figure 11. $gainsN: distance, then the mean gain and its interval's ends, in each measure.
set xlabel "Distance to the target's memory (bits)"
set xrange [-1:genes + 0.5]
set errorbars 0
do for [m = 0:1] {
    eval panel(m + 1, 2, 1)
    set ylabel sprintf("Mean gain, %s (points)", word("top-1 per-output", m + 1))
    plot for [i = 1:2] sprintf("$gains%d", i) \
             using ($1 + 0.3 * i - 0.45):(column(2 + 3 * m)):(column(3 + 3 * m)):(column(4 + 3 * m)) \
             with yerrorbars linewidth 1.3 pointtype mark(method[i]) pointsize 0.7 \
             linecolor rgb colour(method[i]) title heading[i], \
         0 linecolor rgb "#888888" notitle
}
