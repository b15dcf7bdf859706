# The look of every plot. Load it first, then draw a method with: linecolor rgb colour("bcsa").
# The colours are Okabe and Ito's, which stay apart under each kind of colour blindness; a grey
# takes the place of their yellow, which is faint on white.
methods = "ga bcsa bcsa-ts bcsa-dfl guided random evolution local"
colours = "#E69F00 #56B4E9 #009E73 #0072B2 #D55E00 #999999 #CC79A7 #000000"
place(method) = sum [i = 1:words(methods)] (word(methods, i) eq method ? i : 0)
colour(method) = word(colours, place(method))
mark(method) = int(word("5 9 11 7 13 6 4 8", place(method)))

set encoding utf8
set border 3 linecolor rgb "#444444"
set tics nomirror out scale 0.6
set grid ytics linetype 1 linecolor rgb "#E4E4E4"
set key noenhanced reverse Left samplen 2
