"""Many hosts in one run, and a part of one host."""
