"""Run the evenings of seeds FIRST to LAST: `python -m tests.simulation FIRST [LAST]`.

Each gives one line: its seed, `ok` or `FAILED`, its processor time, and what happened.
"""

import sys
import time
import traceback
from collections import Counter

from .scenario import Scenario

if __name__ == "__main__":
    first, last = int(sys.argv[1]), int(sys.argv[-1])
    seen, failed = Counter(), []
    for seed in range(first, last + 1):
        scenario, started = Scenario(seed), time.process_time()
        try:
            seen += scenario.run()
            verdict, detail = "ok", "finished" if scenario.seen["finished"] else "nobody left"
        except Exception as error:
            failed.append(seed)
            where = traceback.extract_tb(error.__traceback__)[-1]
            verdict, detail = "FAILED", f"{error!r} in {where.name}"
        spent = time.process_time() - started
        print(
            f"{seed} {verdict} {spent:.1f}s {scenario.game} {scenario.plot}: {detail}", flush=True
        )
    print(f"{last - first + 1} evenings, failed: {failed}\n{dict(seen)}")
    sys.exit(bool(failed))
