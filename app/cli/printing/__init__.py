"""Operations' results as text for a person, one module a command group."""
