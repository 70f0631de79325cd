"""Time limits that stretch on an overloaded machine, where a slow page is not a broken one."""

import os

# More would outlast the time that the host waits for a job.
_MOST_STRETCH = 3


def stretched(seconds: float) -> float:
    waiting_for_each_core = os.getloadavg()[0] / (os.cpu_count() or 1)
    return seconds * min(max(waiting_for_each_core, 1), _MOST_STRETCH)
