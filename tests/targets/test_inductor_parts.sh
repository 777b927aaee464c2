#!/bin/bash
# Inductor's rewrites, settings and culprits. They share one process, since PyTorch starts slowly.
source tests/targets/common.sh

EDGEWISE_TEST_CACHE=$shared_cache "$(python_of inductor)" tests/python/run.py with_inductor
