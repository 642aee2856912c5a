description: The paper's central experiment, 100 exponents against random and avoid
overrides: ['exponent=range(1,101)']
