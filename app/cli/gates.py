"""`zvirka check` and `zvirka selftest`"""

import click

from app.cli.command import Answer, here, operation


@operation(
    "check",
    ("zvirka check", "the files as they are"),
    ("zvirka check --staged", "what a commit would hold"),
)
@click.option("--staged", is_flag=True, help="Read git's index instead of the files.")
@click.option("--all", "every", is_flag=True, help="List warnings and notes too.")
def check(staged: bool, every: bool) -> Answer:
    """Run the commit gates."""
    from app.cli.printing import gates as printing
    from app.operations import gates

    return gates.check(here(), staged=staged), lambda result: printing.verdicts(result, every=every)


@operation("selftest", ("zvirka selftest", "each gate must refuse its bad input"))
def selftest() -> Answer:
    """Prove that every gate can fail."""
    from app.cli.printing import gates as printing
    from app.operations import gates

    return gates.selftest(), printing.controls


COMMANDS = (check, selftest)
