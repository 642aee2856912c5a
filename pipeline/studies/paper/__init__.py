"""The paper, replicated: its experiments, its tables and a verdict on each of its claims."""
