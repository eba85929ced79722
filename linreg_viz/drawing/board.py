"""One step of gradient descent as on a blackboard: a table of rows, then the two updates."""

from collections.abc import Callable, Mapping
from functools import partial

from linreg_viz.arrays import Floats
from linreg_viz.engine.blackboard import Step
from linreg_viz.markup import plain, tint
from linreg_viz.page.panel import Panel
from linreg_viz.page.plot import LETTER_WIDTH, Plot, View
from linreg_viz.story.wording import Wording

SENTENCES = {
    "error_column": "{y_hat} − {y}",
    "product_column": "({y_hat} − {y}) {x}",
    "mean_is_gradient": "Mean: the gradient",
    "mean": "Mean",
    "twice": "× 2: the gradient",
    "rule": "new value = old value − rate × gradient",
}
TALLEST_LINE = 48


class Board:
    def __init__(
        self,
        x: Floats,
        y: Floats,
        rate: str,
        doubles: bool,
        text: Callable[[float], str],
        say: Wording,
    ) -> None:
        """Under the plain MSE, the gradient `doubles` each mean."""
        self.x, self.y, self.rate, self.doubles, self.text, self.say = (
            x,
            y,
            rate,
            doubles,
            text,
            say,
        )

    def view(self, step: Step, beats: Mapping[str, str]) -> View:
        """`beats` names the beat in which each stage is written."""
        say = self.say
        columns = [
            (say.symbols["x"], self.x, "ink", None),
            (say.symbols["y"], self.y, "ink", None),
            (say.symbols["y_hat"], step.predictions, "model", beats["predict"]),
            (say("error_column"), step.errors, "error", beats["errors"]),
            (say("product_column"), step.products, "error", beats["products"]),
        ]
        texts = [[head, *map(self.text, values)] for head, values, _, _ in columns]
        sums = [
            [],
            [],
            [],
            *([self.text(step.means[i]), self.text(step.gradient[i])] for i in (0, 1)),
        ]
        letters = [
            max(4, *(len(plain(t)) for t in a + b)) + 2 for a, b in zip(texts, sums, strict=True)
        ]

        def paint(panel: Panel) -> None:
            width, height = panel.box.width, panel.box.height
            lines = len(self.x) + 5.6 + self.doubles
            pitch = min(TALLEST_LINE, height / lines)
            top = (height + pitch * lines) / 2
            size = min(26, 0.7 * pitch, 1.85 * width / sum(letters))
            edges = [width * sum(letters[: index + 1]) / sum(letters) for index in range(5)]

            def write(
                since: str | None,
                words: str,
                x: float,
                line: float,
                role: str,
                side: float = 1,
                bold: bool = False,
            ) -> None:
                spot = x, top - pitch * (line + 0.5)
                panel.during(since).tag(words, spot, role, (side, 0.5), bold, size=size)

            def rule(since: str | None, line: float) -> None:
                panel.during(since).line(([0, width], [top - pitch * line] * 2), "spine", 1.2)

            for (_, _, role, since), column, edge in zip(columns, texts, edges, strict=True):
                for line, words in enumerate(column):
                    write(since, words, edge, line, role)
            line = len(self.x) + 1
            rule(None, 1)
            rule(beats["gradient"], line)
            totals = [("mean", step.means), ("twice", step.gradient)]
            for key, pair in totals if self.doubles else [("mean_is_gradient", step.gradient)]:
                write(beats["gradient"], say(key), 0, line, "muted", 0)
                for value, edge in zip(pair, edges[-2:], strict=True):
                    write(
                        beats["gradient"], self.text(value), edge, line, "error", bold=key != "mean"
                    )
                line += 1
            update = partial(write, beats["update"], x=0, side=0)
            update(say("rule"), line=line + 0.6, role="muted")
            for index in (0, 1):
                update(self._update(step, index), line=line + 1.6 + index, role="ink")

        longest = max(len(plain(self._update(step, index))) for index in (0, 1))
        narrowest = LETTER_WIDTH * max(sum(letters), longest)
        return View(Plot(name="board", weight=1.2, narrowest=narrowest), paint)

    def _update(self, step: Step, index: int) -> str:
        symbol = tint((self.say.b0, self.say.b1)[index], "model")
        before, gradient, after = (
            self.text(v[index]) for v in (step.before, step.gradient, step.after)
        )
        gradient = tint(f"({gradient})" if step.gradient[index] < 0 else gradient, "error")
        return f"{symbol} = {before} − {self.rate} × {gradient} = {tint(after, 'model')}"
