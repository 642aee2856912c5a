description: A program in Python that fires at random, and after each hit tries the squares around it.
command: [python3, in_python.py]
