"""How people and agents reach the product. It holds no rule of its own. Private."""
