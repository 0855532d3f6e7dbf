"""A package, so that its built stack stops when its tests are over."""
