a: 0.5
b: 5.0
c: 0.0
d: 20
e: 0.5
looks: 2
