"""Sets a run's clocks ahead by the seconds in the file LAB_CLOCK. One that races gains a second at each look."""

import os
import time
from itertools import count
from pathlib import Path

file, looks = Path(os.environ["LAB_CLOCK"]), count()
since_boot, on_the_wall = time.clock_gettime, time.time


def jumping(clock):
    ahead, races = map(int, file.read_text().split())
    return since_boot(clock) + ahead + (next(looks) if races else 0)


time.clock_gettime, time.time = jumping, lambda: on_the_wall() + int(file.read_text().split()[0])
