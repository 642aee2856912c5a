file: contrary.py
