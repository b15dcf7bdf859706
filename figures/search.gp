# A search's progress. $triedN: networks tried by method[N], this one's fitness, the best so far.
if (panels > 4) { head = 50; set key maxrows 2 }
eval panel(1, 1, 1)
set xlabel "Networks tried"
set ylabel axis[1]
set xrange [0:last + 1]
set xtics 0, whole_step(last)
set offsets 0, 0, graph 0.03, graph 0.03
faint(name) = "#80" . colour(name)[2:]
plot for [i = 1:panels] sprintf("$tried%d", i) using 1:2 with points pointtype 7 pointsize 0.5 \
         linecolor rgb faint(method[i]) notitle, \
     for [i = 1:panels] sprintf("$tried%d", i) using 1:3 with steps linewidth 2.5 \
         linecolor rgb colour(method[i]) title heading[i]
