VAR n = 1.5
- (top) {&Rain|Sun {n}|} <>
, again. # bg: pier
* (ask) {n > 1 && not ask} Ask[.] twice {~a|b}. -> top
+ [Go] -> END
* ->

LIST Bag = (rope), lamp = 4
CONST K = 2
~ Bag += lamp
{Bag ? rope: {LIST_ALL(Bag) ^ Bag}|none} {Bag(4)} {LIST_RANGE(Bag, 1, K) + 1}
{ LIST_COUNT(Bag):
- 1: One
- else: {twice(K)} {"text {K}" + 1}
}
== function twice(x)
Hm.
~ return x * 2

VAR way = -> hall.door
-> hall -> way
== hall
~ temp t = TURNS_SINCE(-> hall)
<- offers(-> hall, t)
* Wait {CHOICE_COUNT()}
  * * Deeper
  - - ~ add(t)
- ->->
= door
{ stopping:
- A -> DONE
- B
}
-> END
== offers(-> back, x)
+ {x} Pick -> back
== function add(ref y)
~ y++
