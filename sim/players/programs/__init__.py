"""Lets a program in any language play, by plain words on its standard input and output.

`lines` has the words of the protocol, and a `conversation` exchanges them with one process. A `program` decides which
process plays which game. `strategy` and `placement` make it do all that our own players do.
"""
