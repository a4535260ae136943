"""Every speed measurement in one run: python benchmarks. docs/speed.md has the present figures."""

import explorers
import grading
import inference
import reading
import waiting

for benchmark in (explorers, waiting, inference, reading, grading):
    benchmark.main()
    print(flush=True)
