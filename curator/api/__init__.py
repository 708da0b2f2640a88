"""One module for each command. `curator.py` is the facade over them."""
