# Figure 7. $ranges: distance, the fixed range, the dynamic range.
eval panel(1, 1, 1)
set xlabel "Hamming distance to the target's memory (bits)"
set ylabel "Flight range (bits)"
set xrange [0:genes + 1]
set yrange [0:genes + 1]
plot $ranges using 1:2 with linespoints linewidth 2 pointtype mark("bcsa-ts") pointsize 0.7 \
         linecolor rgb colour("bcsa-ts") title "Fixed (BCSA-TS)", \
     $ranges using 1:3 with linespoints linewidth 2 pointtype mark("bcsa-dfl") pointsize 0.7 \
         linecolor rgb colour("bcsa-dfl") title "Dynamic (BCSA-DFL)"
