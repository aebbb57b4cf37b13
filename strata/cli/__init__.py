"""The `strata` command. Each module here holds one subcommand, named `command`: a thin skin over the Python API."""

import importlib
import pkgutil
from pathlib import Path
from typing import override

import click

from strata_resources.errors import StrataError

kb_option = click.option(
    "--kb",
    type=click.Path(path_type=Path),
    envvar="STRATA_KB",
    default="kb",
    show_default=True,
    help="The knowledge base's folder. STRATA_KB sets it too.",
)


class Commands(click.Group):
    """Imports only the subcommand that was asked for, so that light commands start fast."""

    @override
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))

    @override
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    @override
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on these
        except (StrataError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands)
@click.version_option(package_name="strata")
def main() -> None:
    """Turn a folder of PDFs into a DuckDB warehouse and a dbt project."""
