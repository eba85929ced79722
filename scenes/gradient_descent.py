"""Gradient descent: one run, or several in turn, in any mix of panels."""

from typing import Annotated, Any, Literal

from linreg_viz import LessonError, Scene, Settings, Timeline, limits, setting
from linreg_viz.config.settings import Unused
from linreg_viz.config.training import Plan, Run, Training, plans, unused_by
from linreg_viz.config.values import Distinct, one_or_more
from linreg_viz.digits import count, number, short, told_apart
from linreg_viz.drawing import (
    DASHES,
    SERIES,
    Key,
    Phrase,
    Readout,
    View,
    commentary,
    descent,
    equation,
    landscape,
)
from linreg_viz.drawing.plane import plane_view
from linreg_viz.drawing.runner import Runner, pacing
from linreg_viz.drawing.space import HOME, TURNED
from linreg_viz.drawing.surface import surface_view
from linreg_viz.engine.descent import History
from linreg_viz.markup import markup, tint
from linreg_viz.story.timeline import Moment
from linreg_viz.story.wording import Sentence
from linreg_viz.trainer import Trainer

PanelName = Literal["fit", "loss", "contour", "surface", "plane", "valley"]
BOWLS = {"contour", "surface"}


class DescentSettings(Settings):
    training: Training = setting(Training, "How the model is trained.")
    runs: list[Run] = setting([], "Several runs in turn, each overriding `training`.", max_length=6)
    panels: Annotated[list[PanelName], one_or_more(PanelName), Distinct] = setting(
        [], "Left to right; `[fit, loss]` by default, or `[plane, loss]` for two features."
    )
    turn: bool = setting(False, "Turn the camera of 3D panels once training ends.")

    def unused(self) -> Unused:
        yield from super().unused()
        yield from unused_by(plans(self.training, self.runs))
        if not {"plane", "surface"} & set(self.panels) and (self.panels or len(self.data.x) != 2):
            yield ("turn",), "no panel is 3D"


class GradientDescent(Scene[DescentSettings]):
    """Which line predicts best? Guess one, measure its errors, and step downhill to the best."""

    features = (1, limits.FEATURES)
    sentences = {
        "title": "Gradient descent, step by step",
        "question": "Which line predicts best?",
        "question_several": "Which model predicts best?",
        "race_question": "Which one gets there first?",
        "start": Sentence(
            "Start with [any guess](model), and measure its [errors](error).", also="loss best"
        ),
        "on_bowl": (
            "Every line is [one point](model) in this bowl, and its height is the [error](error)."
        ),
        "on_map": (
            "Every line is [one point](model) on this map; each ring joins equal [errors](error)."
        ),
        "least_squares": "Least squares",
        "run_converged": "converged at epoch {epoch}",
        "run_unfinished": "unfinished",
        "run_hovering": "hovering",
        "run_diverged": "diverged",
        "epoch": "Epoch",
        "passes": "Epoch (a pass over the data)",
        "rate": "Learning rate",
        "at_rate": "{label}, at learning rate {rate}",
        "rate_note": "rate {rate}",
        "limit_note": "rate {rate} (here, above {limit} blows up)",
        "progress": Sentence("epoch {epoch}", also="name loss"),
        "mse": "MSE",
        "half_mse": "½ MSE",
        "mse_axis": "Mean squared error",
        "half_mse_axis": "Half the mean squared error",
        "round": "a round bowl, rate {rate}",
        "narrow": Sentence("a valley, rate {rate}", also="ratio"),
        "bottom": "The bottom of the bowl is [the best line](optimum): no other has a lower error.",
        "standardize": "{x} standardised for training",
        "center": "{x} centred for training",
        "automatic": "rates chosen automatically",
        **commentary.SENTENCES,
        **descent.SENTENCES,
        **landscape.SENTENCES,
        **equation.SENTENCES,
    }

    def compute(self) -> None:
        settings, data = self.settings, self.data
        self.panels = settings.panels or ["plane" if len(data.features) == 2 else "fit", "loss"]
        if "plane" in self.panels and len(data.features) != 2:
            raise LessonError("the plane panel needs two features in data.x; or use fit", "panels")
        self.best, self.plans = self.fit(), plans(settings.training, settings.runs)
        self.loss = self.plans[0].settings.loss
        if odd := [plan for plan in self.plans if plan.settings.loss != self.loss]:
            raise LessonError("runs share one loss axis; set it under training", *odd[0].place)
        self.equation = equation.Equation(data, self.say, self.best)
        trainer = Trainer(self.best, data.matrix, data.y, settings.seed, self.equation.rounding)
        histories = trainer.run_all(self.plans)
        if not {"fit", "plane"} & set(self.panels):
            self.drawn = self.drawn[:0]
        self.is_race, first = len(histories) > 1, histories[0]
        self.share_a_bowl = len({history.bowl.scaling for history in histories}) == 1
        #: Panels in which the runs meet, and so need looks of their own.
        self.overlaid = {"fit", "loss", *(BOWLS if self.share_a_bowl else ())} & set(self.panels)
        self.runners = [self._runner(turn, histories) for turn in range(len(histories))]
        ending = self.equation(first.line(first.end))
        self.stops_short = not self.is_race and ending != self.equation(self.best)
        for plan, history in zip(self.plans, histories, strict=True):
            if advice := trainer.advice(plan, history, self.stops_short):
                self.advice.append(advice)

    def _runner(self, turn: int, histories: list[History]) -> Runner:
        history, look = histories[turn], turn if self.overlaid else 0
        arrivals = [h.converged_epoch for h in histories if h.converged_epoch is not None]
        wins = not arrivals or history.converged_epoch == min(arrivals)
        # A jittering path is its own pattern, and dashes would only hide it.
        dash = () if history.optimizer.is_random else DASHES[look]
        beat = f"run{turn + 1}" if self.is_race else "guess"
        return Runner(history, markup(self.plans[turn].label), SERIES[look], dash, turn, beat, wins)

    def facts(self) -> dict[str, Any]:
        def run(plan: Plan, history: History) -> dict[str, Any]:
            line = history.line(history.end)
            return {
                "label": plan.label,
                "optimizer": plan.settings.optimizer,
                "scaling": plan.settings.scaling,
                "learning_rate": history.rate,
                "max_stable_learning_rate": history.optimizer.stable_limit,
                "epochs": history.epochs,
                "outcome": history.outcome,
                "converged_epoch": history.converged_epoch,
                "ends_on_least_squares": self.equation.rounding.agrees(line),
                "hovering": history.hovers,
                "overflow_epoch": int(history.end) + 1 if history.overflowed else None,
                "loss_start": history.loss[0],
                "loss": history.loss[-1],
                "intercept": line.intercept,
                "coefficients": self.data.by_name(line.coefficients),
            }

        return {
            "least_squares": {
                "intercept": self.best.intercept,
                "coefficients": self.data.by_name(self.best.coefficients),
                "loss": self.runners[0].history.bowl.best,
            },
            "runs": [run(p, r.history) for p, r in zip(self.plans, self.runners, strict=True)],
        }

    def quotes(self, now: Moment) -> dict[str, str]:
        return self.equation.quotes(self.runners[int(now.run)].model(now), self.best)

    def timeline(self) -> Timeline:
        """A single run's first guess is `drawn` and then `measured`."""
        ready = not self.is_race and "fit" not in self._data_panels
        story = Timeline(run=0, epoch=0, drawn=ready, measured=ready, compared=0, turned=0)
        story = self._race(story) if self.is_race else self._single(story)
        return story.move(turned=self.settings.turn, seconds=1.6)

    def _single(self, story: Timeline) -> Timeline:
        say, [runner], is_line = self.say, self.runners, len(self.data.features) == 1
        history, bowls = runner.history, BOWLS & set(self.panels) if is_line else set()
        if self._data_panels:
            story.beat("data", say("data"))
        loss, best = map(runner.loss_digits, (history.loss[0], history.bowl.best))
        key = "on_bowl" if "surface" in bowls else "on_map" if bowls else "start"
        story.beat("guess", say(key, loss=loss, best=best))
        story.move(drawn=1, seconds=0.7).move(measured=1, seconds=0.9)
        story.beat(
            "learning", commentary.learning(runner, say, bool(bowls) and "fit" in self.panels)
        )
        seconds, pace = pacing(runner, usual=4.5)
        story.move(epoch=max(history.end, 1), seconds=seconds, pace=pace)
        if (
            history.outcome == "converged"
            and not self.stops_short
            and (is_line or not (self.best.is_flat or self.data.has_tied_features))
        ):
            return story.beat(
                "result", say("bottom") if bowls else self.equation.in_words(self.best)
            )
        return story.beat("result", commentary.outcome(runner, say, self.stops_short))

    def _race(self, story: Timeline) -> Timeline:
        story.beat("start", commentary.race_start(self.runners, self.say))
        for runner in self.runners:
            story.beat(runner.beat, commentary.gait(runner, self.runners, self.say))
            story.move(run=runner.turn, epoch=0, drawn=1, seconds=0)
            seconds, pace = pacing(runner, usual=3.6)
            story.move(epoch=max(runner.history.end, 1), seconds=seconds, pace=pace)
        story.beat("result", commentary.race_result(self.runners, self.say))
        return story.move(compared=1, seconds=0)

    @property
    def _data_panels(self) -> set[str]:
        """Those that can show the data before there is a model."""
        return {"fit" if len(self.data.features) == 1 else "plane"} & set(self.panels)

    def views(self) -> list[View]:
        views = [view for name in self.panels for view in self._views(name)]
        if self.is_race:
            return views
        waiting = [i for i, view in enumerate(views) if view.plot.name not in self._data_panels]
        for index in waiting if self._data_panels else []:
            key = "question" if len(self.data.features) == 1 else "question_several"
            question = self.say(key) if index == waiting[0] else ""
            views[index] = views[index].but(since="guess", question=question)
        return [view.but(readouts=self._readouts_of(view.plot.name)) for view in views]

    def _views(self, name: PanelName) -> list[View]:
        """One view with every run in it or, where they cannot share, one for each."""
        runners, data, say = self.runners, self.data, self.say
        loss, azimuth = say(f"{self.loss}_axis"), self._azimuth if self.settings.turn else HOME
        groups = [runners] if self.share_a_bowl else [[runner] for runner in runners]
        if name == "fit":
            return [descent.fit_view(runners, data, say)]
        if name == "loss":
            return [self._loss_view(loss)]
        if name == "valley":
            views = landscape.valley_views(runners, say, loss)
        elif name == "plane":
            views = [plane_view(runner, data, azimuth) for runner in runners]
        elif name == "contour":
            equal = not self.share_a_bowl
            views = [landscape.contour_view(g, self._map(g[0]), say, equal) for g in groups]
        else:
            views = [surface_view(group, self._map(group[0]), say, azimuth) for group in groups]
        if len(views) == 1:
            return views
        headed = [self._headed(view, runner) for view, runner in zip(views, runners, strict=True)]
        if not self.overlaid or len(runners) + len(self.panels) <= 4:
            return [headed[0], headed[1].but(question=say("race_question")), *headed[2:]]
        # Too many to stand side by side, and another panel keeps the score: they take turns.
        turns = [
            view.but(until=run.beat, replaces=run.turn > 0)
            for view, run in zip(headed, runners, strict=True)
        ]
        winner = next(run.turn for run in runners if run.wins)
        return [*turns, headed[winner].but(since="result", replaces=True)]

    def _loss_view(self, y_label: str) -> View:
        say, first = self.say, self.runners[0]
        is_random = any(runner.history.optimizer.is_random for runner in self.runners)
        x_label = say("passes" if is_random else "epoch")
        if not self.is_race:
            x_label = say("at_rate", label=x_label, rate=short(first.history.rate))
        view = descent.loss_view(self.runners, say, x_label, y_label)
        if self.is_race and len(self.panels) > 1:
            return view.but(since=first.beat, question=say("race_question"))
        return view

    def _map(self, runner: Runner) -> landscape.Map:
        return landscape.Map(runner.history.bowl, self.data, self.say, not self.share_a_bowl)

    def _headed(self, view: View, runner: Runner) -> View:
        history, say = runner.history, self.say
        note = self._rate_note(runner)
        if view.plot.name in BOWLS:
            ratio, rate = self._map(runner).ellipses.elongation, short(history.rate, 2)
            note = say("round" if ratio < 1.05 else "narrow", ratio=number(ratio, 2), rate=rate)
        name = Phrase(runner.label, runner.role if self.overlaid else "ink")
        return view.but(
            heading=lambda now: name if now.drawn else "",
            note=lambda now: self._state(runner, note, now) if now.drawn else "",
            since=runner.beat if runner.turn else None,
        )

    def _rate_note(self, runner: Runner) -> str:
        limit, (rate, bound) = runner.history.optimizer.stable_limit, _rate_and_limit(runner)
        return self.say("limit_note" if limit else "rate_note", rate=rate, limit=bound)

    def _readouts_of(self, panel: str) -> list[Readout]:
        """Each number of a single run sits above the panel that shows it."""
        runner, say = self.runners[0], self.say
        loss_panel = next(
            (p for p in ("loss", "surface", "contour", "valley") if p in self.panels),
            self.panels[0],
        )
        readouts = []
        if panel in self._data_panels:
            readouts = self._equations()
        if panel == loss_panel:
            name = say(f"{self.loss}_axis" if panel == "surface" else self.loss)
            readouts.append(
                Readout(
                    "" if panel in ("loss", "valley") else name, runner.loss_text, "error", "guess"
                )
            )
            if panel != "loss":
                readouts.append(Readout(say("epoch"), runner.epoch_text, since="guess"))
        return readouts

    def _equations(self) -> list[Readout]:
        readouts = [self.equation.readout(self.runners[0].model, since="guess")]
        if self.stops_short:
            best = self.equation(self.best)
            readouts.append(
                Readout(self.say("least_squares"), best, "optimum", "result", "equation")
            )
        return readouts

    def readouts(self) -> list[Readout]:
        say = self.say
        if self.is_race:
            if self.overlaid != set(self.panels):
                return []
            rates = [say("rate_note", rate=_rate_and_limit(run)[0]) for run in self.runners]
            return [
                Readout(tint(run.label, run.role), rate, "muted", run.beat)
                for run, rate in zip(self.runners, rates, strict=True)
            ]
        return [] if self._data_panels else self._equations()

    def small_print(self) -> list[str]:
        """What a student would need in order to repeat the run."""
        say, first, notes = self.say, self.runners[0].history, super().small_print()
        if not self.is_race and "loss" not in self.panels:
            notes.append(f"{say('rate')} {short(first.rate)}")
        if self.is_race and not any(plan.settings.learning_rate for plan in self.plans):
            notes.append(say("automatic"))
        if self.share_a_bowl and first.bowl.scaling != "none":
            notes.append(say(first.bowl.scaling))
        return notes

    def keys(self) -> list[Key]:
        """Only where no panel names the runs."""
        is_unnamed = self.is_race and self.overlaid and "loss" not in self.overlaid
        return [Key(run.label, run.role, run.dash) for run in self.runners if is_unnamed]

    def _azimuth(self, now: Moment) -> float:
        return HOME + (TURNED - HOME) * now.turned

    def _state(self, runner: Runner, setting: str, now: Moment) -> str:
        """Its setting, and under that its epoch or what became of it."""
        history, say = runner.history, self.say
        state = history.state(runner.time(now))
        if state in ("learning", "diverging"):
            epoch, loss = runner.epoch_text(now), runner.loss_text(now)
            text = say("progress", epoch=epoch, name=say(self.loss), loss=loss)
        else:
            verdict = say(f"run_{state}", epoch=count(history.converged_epoch or 0))
            text = tint(verdict, "optimum" if state == "converged" else "error")
        return setting + (" · " if self.overlaid else "\n") + text


def _rate_and_limit(runner: Runner) -> tuple[str, str]:
    """With enough digits to show which is the greater."""
    return told_apart(runner.history.rate, runner.history.optimizer.stable_limit or 0)
