"""Which stored cell a printed number stands for, and whether the two agree."""
