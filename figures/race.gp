# Figure 13. $bestN: iteration, best top-1, that network's per-output, the paper's final best.
# $passesN: iteration and top-1 at which a method passes the final best of method[N].
set xlabel "Iteration"
set xrange [0:last > 0 ? last : 1]
set xtics 0, whole_step(last)
set offsets 0, 0, graph 0.05, graph 0.05

# Lines grow thinner and dots smaller, so that those which coincide all show.
eval panel(1, 2, 1)
set ylabel "Best validation top-1 (%)"
plot for [i = 1:4] sprintf("$best%d", i) using 1:2 with steps linewidth 6 - i \
         linecolor rgb colour(method[i]) title heading[i], \
     for [i = 1:4] sprintf("$best%d", i) every ::0::0 using 1:2 with points pointtype 7 \
         pointsize 0.5 linecolor rgb ink notitle, \
     for [i = 1:4] sprintf("$passes%d", i) using 1:2 with points pointtype 7 \
         pointsize 2.3 - 0.4 * i linecolor rgb colour(method[i]) notitle, \
     keyentry with lines dashtype 2 linewidth 1.5 linecolor rgb ink title "Paper"

eval panel(2, 2, 1)
set ylabel "The same networks, per-output (%)"
plot for [i = 1:4] sprintf("$best%d", i) using 1:3 with steps linewidth 6 - i \
         linecolor rgb colour(method[i]), \
     for [i = 1:4] sprintf("$best%d", i) using 1:4 with lines dashtype 2 linewidth 1.5 \
         linecolor rgb colour(method[i])
