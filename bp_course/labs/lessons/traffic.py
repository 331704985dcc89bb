"""The traffic lab: every move runs the whole script again."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from bp_course.figures.style import BLUE, GREY, RED
from bp_course.figures.traffic import draw_record
from bp_course.labs import controls
from bp_course.labs.diagnosis import Advice, Choose, finding, trouble
from bp_course.labs.remedies import AdvisingLab, Plan, Remedy, change_momentum, change_rate
from bp_course.language import N_, _, pgettext, sentences, significant
from bp_course.problems import datasets, traffic
from bp_course.training.checks import count_unreachable

from .scales import make_room

PUBLISHED = {
    "learning_rate": 0.035,
    "momentum": 0.9,
    "output": "sigmoid",
    "target_range": (-1, 1),
    "monitor": "last_sample",
}
VERSIONS = {"published": PUBLISHED, "repaired": PUBLISHED | traffic.REPAIRED}
RANDOM_STARTS = 20
ERROR_LIMITS = (1e-4, 100)
CURVE_POINTS = 500
USELESS = 10  # a remedy that leaves the MAPE near this multiple of a good fit's is not offered
HEADROOM = 1.4  # the charts reach at least this multiple of the largest known value

LINEAR_OUTPUT = Remedy(Choose("output", "linear"), N_("Choose the linear output."))
ALL_SAMPLES = Remedy(Choose("monitor", "all"), N_("Measure the error of all samples."))


class Traffic(AdvisingLab):
    """The traffic forecast of lesson 06. Each move trains a 3-8-2 network again, for up to 50,000 epochs.

    Parameters
    ----------
    version : {"published", "repaired"}, default "published"
        The settings to begin with: the script's own, or those that mend its faults. Any argument below that you name
        replaces the version's.
    start : int, default 0
        The starting weights, from 0 to 20. Start 0 is that of a run recorded in Octave, and the others are random.
    learning_rate : float, optional
        η, from 0.0001 to 1.
    momentum : float, optional
        α, from 0 to 0.99.
    output : {"sigmoid", "linear"}, optional
        The activation of the output units.
    target_range : {(-1, 1), (0.1, 0.9)}, optional
        The range to which the targets are scaled.
    monitor : {"last_sample", "all"}, optional
        Whose error is recorded and tested against the goal: the last sample's, or that of all samples.

    Attributes
    ----------
    X, T : ndarray
        The inputs and the targets of 1990 to 2009, in real units.
    fit : Fit
        `fit.predict(X)` answers in real units, and `fit.run` is the training run.
    network : Network
        The trained network, which works on scaled numbers.
    advice : Advice
        The status line's verdict, as data. Any change that it recommends has been tried.
    """

    description = N_("The error of the traffic network by epoch, and its fit and forecast for passengers and freight.")

    def __init__(
        self,
        version: str = "published",
        start: int = 0,
        *,
        learning_rate: float | None = None,
        momentum: float | None = None,
        output: str | None = None,
        target_range: tuple[float, float] | None = None,
        monitor: str | None = None,
    ) -> None:
        if version not in VERSIONS:
            raise ValueError(_('version must be "published" or "repaired"; got {version!r}.').format(version=version))
        named = {
            "learning_rate": learning_rate,
            "momentum": momentum,
            "output": output,
            "target_range": target_range,
            "monitor": monitor,
        }
        first: dict[str, Any] = VERSIONS[version] | {name: value for name, value in named.items() if value is not None}
        self.X, self.T = datasets.traffic()
        self._starts = [traffic.octave_start()[0], *traffic.random_starts(RANDOM_STARTS)]
        ranges = {"[−1, 1]": (-1, 1), "[0.1, 0.9]": (0.1, 0.9)}
        outputs = controls.translated(["sigmoid", N_("linear")])
        monitors = {_("the last sample"): "last_sample", _("all samples"): "all"}
        super().__init__(
            {
                "learning_rate": controls.log_slider(_("learning rate η"), first["learning_rate"], 0.0001, 1),
                "momentum": controls.slider(_("momentum α"), first["momentum"], 0, 0.99),
                "start": controls.int_slider(pgettext("slider", "start"), start, 0, RANDOM_STARTS),
                "output": controls.choice(pgettext("the activation of", "output"), first["output"], outputs),
                "target_range": controls.choice(_("targets in"), first["target_range"], ranges),
                "monitor": controls.choice(_("error of"), first["monitor"], monitors),
            },
            {
                "published": controls.Button(_("Published"), partial(self.move, start=0, **VERSIONS["published"])),
                "repaired": controls.Button(_("Repaired"), partial(self.move, start=0, **VERSIONS["repaired"])),
            },
        )

    def build(self) -> None:
        errors, *pair = self.figure.subplots(1, 3, width_ratios=[4, 5, 5])
        errors.set(title=_("Error"), xlabel=_("epoch"), ylabel=_("error E"), xscale="log", yscale="log")
        errors.set(xlim=(0.8, 70_000), ylim=ERROR_LIMITS)
        errors.minorticks_off()
        errors.axhline(traffic.GOAL, color=GREY, linestyle=":", linewidth=1.2)
        errors.text(1.3, 1.3 * traffic.GOAL, _("goal"), color=GREY)
        (self._curve,) = errors.plot([], [], "-o", color=BLUE, lw=1.5, ms=5, markevery=[-1], animated=True)

        draw_record(pair)
        self._fits = [axes.plot([], [], "-", color=BLUE, label=_("fit"), animated=True)[0] for axes in pair]
        label = pgettext("the predicted values", "forecast")
        self._forecasts = [axes.plot([], [], "D", color=RED, ms=5, label=label, animated=True)[0] for axes in pair]
        for axes, highest in zip(pair, self.T.max(axis=0), strict=True):
            axes.set(xlim=(1989, 2012), xticks=[1990, 2000, 2010], ylim=(0, HEADROOM * highest))
        for handle in pair[0].legend(loc="upper left").get_lines():
            handle.set_animated(False)

    def update(self, changed: set[str]) -> None:
        self.fit = self._train(self.settings)
        self.network = self.fit.run.network
        self.report(*self._judge())

    def helps(self, settings: dict[str, Any]) -> bool:
        trial = self._badness(self._train(settings))
        return trial < 1 or trial < 0.7 * min(self._badness(self.fit), USELESS)

    def draw(self) -> str:
        run, fitted, forecast = self.fit.run, self.fit.predict(self.X), self.fit.predict(traffic.FUTURE_X)
        epochs = np.geomspace(1, max(run.epochs, 1), CURVE_POINTS).round().astype(int)
        errors = np.append(run.errors, np.nan)[epochs - 1]  # no point if epoch 1 diverged
        self._curve.set_data(epochs, errors.clip(min=ERROR_LIMITS[0] / 10))
        for target, (fit_line, forecast_marks) in enumerate(zip(self._fits, self._forecasts, strict=True)):
            fit_line.set_data(traffic.YEARS, fitted[:, target])
            forecast_marks.set_data(traffic.FUTURE_YEARS, forecast[:, target])
            for line in (fit_line, forecast_marks):
                line.set_visible(run.outcome != "diverged")
            shown = [] if run.outcome == "diverged" else [*fitted[:, target], *forecast[:, target]]
            make_room(self.figure.axes[1 + target], shown, (0, HEADROOM * self.T[:, target].max()))
        if run.outcome == "diverged":
            return self.advise()
        ending = _("It met the goal at epoch {epoch:,}.") if run.outcome == "goal" else _("It ran to epoch {epoch:,}.")
        mape = traffic.percentage_errors(fitted, self.T)
        (passengers, freight), (next_passengers, next_freight) = forecast
        return sentences(
            ending.format(epoch=run.epochs),
            _("MAPE: passengers {passengers:.1f}%, freight {freight:.1f}%.").format(
                passengers=mape[0], freight=mape[1]
            ),
            _(
                "Forecasts for 2010 and 2011: passengers {passengers:,.0f} and {next_passengers:,.0f} "
                "(10,000 journeys), freight {freight:,.0f} and {next_freight:,.0f} (10,000 tonnes)."
            ).format(
                passengers=passengers, next_passengers=next_passengers, freight=freight, next_freight=next_freight
            ),
            self.advise(),
        )

    def _train(self, settings: dict[str, Any]) -> traffic.Fit:
        script = {name: settings[name] for name in PUBLISHED}
        return traffic.fit(self.X, self.T, self._starts[settings["start"]], **script)

    def _badness(self, fit: traffic.Fit) -> float:
        """The worse of the two MAPEs, as a multiple of what a good fit may have."""
        if fit.run.outcome == "diverged":
            return np.inf
        return float(np.max(traffic.percentage_errors(fit.predict(self.X), self.T) / traffic.GOOD_FIT))

    def _judge(self) -> tuple[Advice, Iterable[Plan]]:
        if self._badness(self.fit) < 1:
            return Advice("good", _("A good fit.")), []
        settings, data, run = self.settings, self.fit.data, self.fit.run
        rate, momentum = settings["learning_rate"], settings["momentum"]
        # By (5.2), this rate takes steps as long as the repaired script's.
        repaired: dict[str, Any] = VERSIONS["repaired"]
        matching = significant(repaired["learning_rate"] * (1 - momentum) / (1 - repaired["momentum"]), 2)
        new_rate = change_rate(rate, matching)
        # The last plan is the repaired script itself.
        repair = [
            LINEAR_OUTPUT,
            ALL_SAMPLES,
            change_rate(rate, repaired["learning_rate"]),
            change_momentum(momentum, repaired["momentum"]),
            Remedy(Choose("target_range", repaired["target_range"]), N_("Scale the targets to [−1, 1].")),
        ]

        def plans(*cure: Remedy) -> list[Plan]:
            return [cure, [*cure, new_rate], [*cure, new_rate, ALL_SAMPLES], repair]

        if run.outcome == "diverged":
            text = _("Diverged at epoch {epoch:,}: the error has become huge, so there is no fit or forecast.")
            return Advice("diverged", text.format(epoch=run.epochs + 1)), plans()
        if count := count_unreachable(settings["output"], data.T):
            text = _("A sigmoid cannot reach {count} of the {total} targets.").format(count=count, total=data.T.size)
            return Advice("unreachable", text), plans(LINEAR_OUTPUT)
        if run.outcome == "goal" and settings["monitor"] == "last_sample":
            return Advice("stopped_early", _("It stopped too soon, on one sample's error.")), plans(ALL_SAMPLES)
        kind = trouble(run.errors, self.network, data.X) or "crawling"
        faster = change_rate(rate, significant(min(3 * rate, 1), 2))
        return finding(kind), plans() if rate > matching else [[new_rate], [faster], repair]
