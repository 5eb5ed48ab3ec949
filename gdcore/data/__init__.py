"""Built-in data sets and landscapes."""
