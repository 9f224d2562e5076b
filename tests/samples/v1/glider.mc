[M2] (golrec)
#R B36/S23
#G 8
#C Name: Glider
#C Author: Richard Guy
#C Spaceship, c/4 diagonal: the smallest there is.
$...*$....*$..***$
4 1 0 0 0
5 2 0 0 0
6 0 0 0 3
