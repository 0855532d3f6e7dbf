"""A package, so that its cluster stops when its tests are over: an idle one still uses the processor."""
