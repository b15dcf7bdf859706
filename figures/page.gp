# The page that every script here draws on. The figure tool sets format, caption, and in pixels
# width, height and foot, the caption's room; then it runs style.gp, this file, and the script.
if (format eq "pdf") {
    set terminal pdfcairo size width / 96, (height + foot) / 96 font "DejaVu Sans,12" \
        fontscale 0.58 linewidth 1.2 noenhanced
    set pointsize 0.75
} else {
    set terminal svg size width, height + foot dynamic font "DejaVu Sans,13" \
        background "white" noenhanced
    set xtics offset 0, 0.4
    set xlabel offset 0, 0.8
    set ylabel offset 1.2, 0
    set key width -1
}
set datafile missing "nan"
across(pixels) = pixels / width
down(pixels) = 1 - pixels / (height + foot)
ink = "#333333"

set label 1 caption at screen across(10), down(height + 14) left font ",11" textcolor rgb ink
set key at screen 0.5, down(6) center top vertical maxrows 1
set multiplot

# `eval panel(i, columns, rows)` places the next plot, counting from 1. The first one carries the
# caption and the key. A script may change these margins, in pixels, beforehand.
left = 90; right = 18; head = 30; above = 26; below = 54
cell_width(columns) = width / columns
cell_height(rows) = (height - head) / rows
cell_left(i, columns) = (i - 1) % columns * cell_width(columns)
cell_top(i, columns, rows) = head + (i - 1) / columns * cell_height(rows)
panel(i, columns, rows) = (i > 1 ? "unset label 1; unset key; " : "") . \
    sprintf("set margins screen %f, screen %f, screen %f, screen %f", \
            across(cell_left(i, columns) + left), \
            across(cell_left(i, columns) + cell_width(columns) - right), \
            down(cell_top(i, columns, rows) + cell_height(rows) - below), \
            down(cell_top(i, columns, rows) + above))

# A step between whole-numbered tics, for an axis from 0 to `last`.
whole_step(last) = last <= 10 ? 1 : last <= 25 ? 5 : 10 * whole_step(ceil(last / 10.0))
