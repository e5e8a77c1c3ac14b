"""Measures throwaway sites under load, on SQLite and on PostgreSQL with Redis. Needs Linux."""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from benchmarks.load import crowd, latency
from benchmarks.load.rig import Rig, Walk
from benchmarks.load.site.pupils import PUPILS
from benchmarks.load.throughput import BASELINE, BATCH, MINIMAL_BATCH, SINGLE, Load
from tests.support.servers import OwnPostgres, OwnRedis

_DATABASES = ["sqlite", "postgresql"]
_USUAL_SECTIONS = ["rates", "crowd", "growth", "gradebook"]
_MEMORY_CAP_MIB = 100
_CLASS_SIZES = [(30, 3), (300, 30)]
_GROWTH_UNITS = {"bundle": "lessons", "export": "answers", "training": "dates", "replay": "hints"}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.load", description=__doc__)
    parser.add_argument("--database", choices=_DATABASES, help="By default, both.")
    parser.add_argument(
        "--only", nargs="+", choices=_SECTIONS, default=_USUAL_SECTIONS, help="The sections to run."
    )
    parser.add_argument("--answers", type=int, default=100_000, help="The site's history.")
    parser.add_argument(
        "--larger", type=int, default=1_000_000, help="The second site's, for `latency`."
    )
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--requests", type=int, default=100, help="By each learner in a round.")
    options = parser.parse_args()
    for database in [options.database] if options.database else _DATABASES:
        _say(f"\n{database}")
        for section in options.only:
            with ExitStack() as stack:
                _SECTIONS[section](partial(_build_rigs, stack, database), options)


def _build_rigs(stack: ExitStack, database: str, count: int) -> list[Rig]:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slopewise-bench-")))
    postgres_url, redis_urls = None, [""] * count
    if database == "postgresql":
        postgres = OwnPostgres(durable=True)
        stack.callback(postgres.remove)
        redis = OwnRedis()
        stack.callback(redis.stop)
        postgres_url = postgres.url
        redis_urls = [f"{redis.url.removesuffix('0')}{number}" for number in range(count)]
    return [
        stack.enter_context(closing(Rig(folder / str(number), postgres_url, redis_url)))
        for number, redis_url in enumerate(redis_urls)
    ]


BuildRigs = Callable[[int], list[Rig]]


def _prepare(rig: Rig, size: int) -> dict[str, Walk]:
    _say(f"  Jobs that walk a log of {size:,} answers")
    rig.fill(size)
    walks = {}
    for job in ("rebuild", "regrade", "repair", "statistics"):
        walk = walks[job] = rig.walk(job)
        _say(f"    {job:40}{walk.rate:8,.0f} a second, {walk.items:,} in {walk.mib:.0f} MiB")
    return walks


def _compare_latency(build: BuildRigs, options: argparse.Namespace) -> None:
    rigs, sizes = build(2), [options.answers, options.larger]
    for rig, size in zip(rigs, sizes, strict=True):
        _prepare(rig, size)
    for rig in rigs:
        rig.serve()
    _say(f"  Median latency at {sizes[0]:,} and {sizes[1]:,} answers")
    for name, (small, large) in latency.compare(rigs, options.rounds):
        _say(f"    {name:40}{1000 * small:8.1f} ms {1000 * large:8.1f} ms {large / small:6.2f} ×")
    for rig, size in zip(rigs, sizes, strict=True):
        _say(f"    A web worker at {size:,}: {rig.describe_memory()}")


def _measure_rates(build: BuildRigs, options: argparse.Namespace) -> None:
    (rig,) = build(1)
    walks = _prepare(rig, options.answers)
    rig.serve()
    load = Load(rig, options.requests)
    _say(f"  Rates, with {load.count_due():.0f} cards due on average: median (range) of the rounds")
    rates = load.measure(options.rounds)
    for name, own in rates.items():
        is_batch = name in (BATCH, MINIMAL_BATCH)
        against, unit = (SINGLE, "single") if is_batch else (BASELINE, "baseline")
        ratios = [ours / theirs for ours, theirs in zip(own, rates[against], strict=True)]
        _say(
            f"    {name:40}{statistics.median(own):8,.0f} a second {statistics.median(ratios):6.2f}"
            f" × {unit} ({min(ratios):.2f} to {max(ratios):.2f})"
        )
    single, regrade = statistics.median(rates[SINGLE]), walks["regrade"]
    for name, rate in {
        "rebuild": walks["rebuild"].rate,
        "regrade": regrade.rate,
        "regrade, and repairing the cards": regrade.items
        / (regrade.seconds + walks["repair"].seconds),
    }.items():
        _say(f"    {name:40}{rate:8,.0f} a second {rate / single:6.2f} × single")
    _say(f"    A web worker: {rig.describe_memory()}")


def _measure_crowd(build: BuildRigs, options: argparse.Namespace) -> None:
    (rig,) = build(1)
    rig.fill(1000)
    rig.serve(workers=1, limit_factor=1)
    _say(
        f"  A bystander beside {crowd.STALLED_UPLOADS} stalled uploads, "
        f"{crowd.COSTLY_BATCHES} costly batches and {PUPILS} log-ins"
    )
    outcome = crowd.measure(rig)
    _say(f"    Answers by status: {dict(outcome.answers)}. Log-ins: {dict(outcome.logins)}")
    _say(
        f"    Seconds for an answer: median {statistics.median(outcome.seconds):.3f}, "
        f"95th percentile {outcome.percentile_95:.3f}, slowest {max(outcome.seconds):.3f}"
    )
    _say(f"    The web worker: {rig.describe_memory()}")


def _measure_growth(build: BuildRigs, options: argparse.Namespace) -> None:
    _say(f"  Jobs at their usual size and at ten times it, with {_MEMORY_CAP_MIB} MiB to add")
    rigs = build(2)
    for rig, times in zip(rigs, (1, 10), strict=True):
        rig.grow(times)
    for job, unit in _GROWTH_UNITS.items():
        usual, large = (rig.run_capped(job, _MEMORY_CAP_MIB) for rig in rigs)
        figures = "".join(
            f"{walk.items:8,} {unit:8}{walk.seconds:6.2f} s {walk.mib:+4.0f} MiB"
            for walk in (usual, large)
        )
        _say(f"    {job:10}{figures}{large.seconds / usual.seconds:7.1f} × the time")


def _measure_gradebook(build: BuildRigs, options: argparse.Namespace) -> None:
    for rig, (students, assignments) in zip(build(2), _CLASS_SIZES, strict=True):
        found = rig.measure_class(students, assignments)
        _say(f"  {students} students by {assignments} assignments, {found['answers']:,} answers")
        for call, (statements, seconds) in found["calls"].items():
            _say(f"    {call:40}{statements:4} statements {seconds:6.2f} s of CPU")


def _say(line: str) -> None:
    print(line, flush=True)


_SECTIONS = {
    "rates": _measure_rates,
    "crowd": _measure_crowd,
    "growth": _measure_growth,
    "gradebook": _measure_gradebook,
    "latency": _compare_latency,
}

main()
