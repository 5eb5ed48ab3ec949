"""The `gdlab` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from gdcore import InputError
from gdview.cli import fit


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="gdlab", description="Serve Gradient Descent Lab.")
    parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1, this machine only)")
    parser.add_argument("--port", type=int, help="the port to listen on (default: 8501)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(run=serve)
    commands = parser.add_subparsers(title="commands")
    fitting = commands.add_parser("fit", help="fit a line to a file")
    fit.add_arguments(fitting)
    fitting.set_defaults(run=fit.run)
    exporting = commands.add_parser("export", help="write a lesson as one offline page")
    exporting.add_argument("link", metavar="LINK", help="a whole URL, or just its path and query")
    exporting.add_argument(
        "-o", "--output", type=Path, default=Path("lesson.html"), help="default: lesson.html"
    )
    exporting.set_defaults(run=export)
    publishing = commands.add_parser("site", help="write the whole course as static files")
    publishing.add_argument(
        "-o", "--output", type=Path, default=Path("site"), metavar="DIR", help="default: site"
    )
    publishing.set_defaults(run=site)
    marking = commands.add_parser("mark", help="mark homework hand-in files")
    marking.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a hand-in file, or a folder or zip of them"
    )
    marking.add_argument("--sheet", required=True, metavar="LINK", help="the link that the class was given")
    marking.add_argument(
        "-o", "--output", type=Path, default=Path("gradebook.csv"), help="default: gradebook.csv"
    )
    marking.set_defaults(run=mark)
    args = parser.parse_args(arguments)
    try:
        args.run(args)
    except (InputError, OSError) as error:
        sys.exit(f"gdlab: {error}")


def export(args: argparse.Namespace) -> None:
    from gdview.player.offline import offline_page, settings_at

    args.output.write_text(offline_page(settings_at(args.link)), encoding="utf-8")


def site(args: argparse.Namespace) -> None:
    from gdview.hosts.site.build import build

    build(args.output, say=lambda words: print(f"{words}…", file=sys.stderr))
    print(
        f"Wrote {args.output}. Put that folder on any web host, or try it: python -m http.server -d {args.output}"
    )


def mark(args: argparse.Namespace) -> None:
    from gdview.cli.marking import run

    run(args)


def serve(args: argparse.Namespace) -> None:
    from gdview.hosts.streamlit.launch import launch

    launch(args.host, args.port, args.no_browser)
