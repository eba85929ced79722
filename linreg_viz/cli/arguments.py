"""The commands and their options."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path

from linreg_viz import __version__
from linreg_viz.formats import FORMATS

EXAMPLES = """examples:
  linreg-viz render gradient_descent
  linreg-viz render gradient_descent --set training.learning_rate=0.3 --format gif,png
  linreg-viz new rents --data rents.csv && linreg-viz render rents.yaml
  linreg-viz render figures/ -o site/images
  linreg-viz deck week1/ -o week1.pptx
"""
CONFIG = "a YAML file or a bundled lesson's name"


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="linreg-viz",
        description="Animated teaching figures for linear regression, from short YAML files.",
        epilog=EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", action="version", version=f"linreg-viz {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, loads: bool = True) -> ArgumentParser:
        sub = commands.add_parser(
            name, help=purpose, description=purpose[0].upper() + purpose[1:] + "."
        )
        if loads or name == "new":
            sub.add_argument(
                "--set",
                action="append",
                default=[],
                metavar="KEY=VALUE",
                help="override a setting, as in training.epochs=50; repeatable",
            )
        if loads:
            sub.add_argument(
                "--plugin",
                action="append",
                default=[],
                type=Path,
                metavar="FILE.py",
                help="run this file, and use the scene classes in it",
            )
        return sub

    render = command("render", "draw configs, folders of configs or bundled lessons")
    check = command("check", "report whatever render would refuse, and write nothing")
    for sub in (render, check):
        sub.add_argument(
            "configs",
            nargs="*",
            metavar="CONFIG",
            help=f"{CONFIG}, or a folder; by default ./configs if it exists, or else this folder",
        )
    render.add_argument(
        "-o", "--output", type=Path, default=Path("output"), metavar="DIR", help="default: output"
    )
    render.add_argument(
        "--format", metavar="LIST", help=f"comma-separated, from {', '.join(FORMATS)}"
    )
    render.add_argument(
        "--force",
        action="store_true",
        help="redraw up-to-date figures too, and replace files that are not linreg-viz's own",
    )

    deck = command("deck", "make one deck from several configs, with a slide for each beat")
    deck.add_argument("configs", nargs="+", metavar="CONFIG", help=f"{CONFIG}, or a folder")
    deck.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="a .pptx, .pdf or .html"
    )
    deck.add_argument(
        "--template", type=Path, metavar="FILE", help="a .pptx or .potx whose look the slides take"
    )
    deck.add_argument("--layout", metavar="NAME", help="which of the template's layouts to use")
    deck.add_argument("--force", action="store_true", help="replace a deck that has been edited")

    command("facts", "print a figure's numbers as JSON, without drawing").add_argument(
        "config", metavar="CONFIG", help=CONFIG
    )
    command("list", "list the bundled lessons in teaching order", loads=False)

    new = command("new", "write a short config to start from", loads=False)
    new.add_argument("name", metavar="NAME", help="the file to write; .yaml is added")
    new.add_argument("--from", dest="lesson", metavar="LESSON", help="default: gradient_descent")
    new.add_argument("--data", type=Path, metavar="FILE", help="your own CSV, text or Excel file")

    preview = command("preview", "play a config in the browser, and redraw it on every save")
    preview.add_argument("config", metavar="CONFIG", help=CONFIG)
    preview.add_argument("--port", type=int, default=0, help="default: any free port")
    preview.add_argument("--no-browser", action="store_true", help="only print the address")

    command(
        "clean", "remove the files that are on record as ours, and nothing else", loads=False
    ).add_argument("folder", type=Path, metavar="DIR")
    language = command("language", "write a language file to translate", loads=False)
    language.add_argument("file", type=Path, metavar="FILE", help="such as fr.yaml")
    language.add_argument("--from", dest="code", default="en", metavar="CODE", help="en, de or es")
    command("schema", "print a JSON Schema, which gives editors completion", loads=False)
    return top
