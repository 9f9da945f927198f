"""`python -m rocroller_dialect.prove [names]`: proves the compiler's rules, and lists those that rest on tests."""

import fnmatch
import sys
from concurrent.futures import ProcessPoolExecutor

from tqdm import tqdm

from ..checks.prove.catalogue import all_rules, plain_rewrites
from ..checks.prove.rules import Status, prove
from ..checks.prove.smt import require_z3
from ..core.errors import Error, suggest
from . import boundary


def _failure(index: int) -> str | None:
    rule = all_rules()[index]
    proof = prove(rule)
    return None if proof.status is Status.PROVED else f"{rule.name}: {proof.status.value}: {proof.reason}"


def _run() -> int:
    parser = boundary.ArgumentParser(prog="python -m rocroller_dialect.prove", description="Proves rules with z3.")
    parser.add_argument("names", nargs="*", default=["*"], help="names of rules, with * as a wildcard (default: all)")
    patterns, rules, plain = parser.parse_args().names, all_rules(), plain_rewrites()
    require_z3()
    names, chosen = [*(rule.name for rule in rules), *plain], set[str]()
    for pattern in patterns:
        if not (matched := fnmatch.filter(names, pattern)):
            raise Error(f"no rule is named '{pattern}'{suggest(pattern, names)}")
        chosen.update(matched)
    provable = [index for index, rule in enumerate(rules) if rule.name in chosen]
    plain = [name for name in plain if name in chosen]
    with ProcessPoolExecutor() as pool:
        outcomes = tqdm(pool.map(_failure, provable), total=len(provable), unit="rule", disable=None, leave=False)
        failures = list(filter(None, outcomes))
    proved = len(provable) - len(failures)
    print(f"rules: {len(chosen)}")
    print(f"proved at every width: {proved} ({100 * proved // len(chosen)}%)")
    for heading, lines in (("in plain code, resting on tests alone", plain), ("not proved", failures)):
        print(f"{heading}: {len(lines)}", *lines, sep="\n  ")
    return 1 if failures else 0


def main() -> None:
    sys.exit(boundary.run(_run))
