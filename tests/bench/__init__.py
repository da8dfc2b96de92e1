"""Benchmarks. They print figures and assert no timing: python3 tests/run.py bench [NAME...]"""
