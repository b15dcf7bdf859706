# The fitness study. $fitnesses has a row for each name[N]: N, the rank correlation and its
# interval's ends by top-1 and by loss, then the deviation between networks and between seeds.
left = 20; right = 24; above = 44; head = 0
names = 235
cell_width(columns) = (width - names) / columns
cell_left(i, columns) = names + (i - 1) * cell_width(columns)
set yrange [rows + 0.6:0.4]
set grid noytics xtics
set errorbars 0
set style fill solid noborder

eval panel(1, 2, 1)
set key at graph 0.5, 1 center bottom
set ytics scale 0 ()
set for [i = 1:rows] ytics add (name[i] i)
set xlabel "Rank correlation with the long training"
set xrange [-1:1]
set xtics 0.5
set yzeroaxis linetype 1 linecolor rgb "#888888"
plot $fitnesses using 2:($1 - 0.14):3:4 with xerrorbars linewidth 1.5 pointtype 7 pointsize 0.8 \
         linecolor rgb ink title "By top-1", \
     $fitnesses using 5:($1 + 0.14):6:7 with xerrorbars linewidth 1.5 pointtype 5 pointsize 0.7 \
         linecolor rgb "#AA4499" title "By loss"

eval panel(2, 2, 1)
set key on
unset ytics
set xlabel "Standard deviation of top-1 (points)"
set xrange [0:*]
set xtics autofreq
set offsets 0, 0.01, 0, 0
plot $fitnesses using 8:1:(0):8:($1 - 0.3):1 with boxxyerror linecolor rgb ink \
         title "Networks", \
     $fitnesses using 9:1:(0):9:1:($1 + 0.3) with boxxyerror linecolor rgb "#BBBBBB" \
         title "Seeds"
