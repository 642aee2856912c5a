def allows(rules, position, past):
    return not past or past[-1].shots[0] not in position.squares
