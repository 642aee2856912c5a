def allows(rules, position, depth):
    return all(row < depth for row, column in position.squares)
