"""How Python becomes machine code: the decorators, the records and vectors that compiled code works on, and the cache.

Nothing outside this package imports Numba or LLVM, and only `internals` uses the parts of Numba that are not public.
"""
