description: A program in C that fires at random, and after each hit tries the squares around it.
command: [./in_c]  # Build it here with: cc -O2 in_c.c -o in_c
