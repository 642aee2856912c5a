file: middling.py
