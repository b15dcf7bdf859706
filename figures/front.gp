# Error against size. $tried and $front: parameters, error.
eval panel(1, 1, 1)
set xlabel "Parameters"
set ylabel axis[1]
set logscale x
set format x "%.0s%c"
set offsets 0, 0, graph 0.03, graph 0.03
set xrange [smallest / 1.3:largest * 1.3]
if (largest < 300 * smallest) {
    set xtics ()
    set for [power = 0:12] for [step in "1 2 5"] xtics add (step * 10.0 ** power)
}
plot $tried using 1:2 with points pointtype 7 pointsize 0.5 linecolor rgb "#BBBBBB" title "Tried", \
     $front using 1:2 with steps linewidth 1.5 linecolor rgb colour(method[1]) notitle, \
     $front using 1:2 with points pointtype 7 pointsize 0.9 linecolor rgb colour(method[1]) \
         title "The front"
