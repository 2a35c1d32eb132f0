"""Run a command, then print its seconds and its largest process's peak gigabytes."""

import json
import resource
import subprocess
import sys
import time

start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(
    json.dumps(
        [time.perf_counter() - start, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)]
    )
)
