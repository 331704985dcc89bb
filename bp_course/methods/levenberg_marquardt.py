"""Second-order rules for small networks: few epochs, each of which solves a linear system."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bp_course.checks import require_between
from bp_course.language import N_, _
from bp_helpers import Array

from .base import BuiltIn, State
from .gauss_newton import GaussNewton

SMALLEST_MU = 1e-20
TEXTBOOK_DECREASE, TEXTBOOK_INCREASE = 0.1, 10.0

# Bayesian regularisation makes its second attempt after this many epochs, or after the fewer if little is explained.
EPOCHS_BEFORE_A_RETRY, EPOCHS_BEFORE_AN_EARLY_RETRY = 10, 3
# That attempt takes so many steps under a weak penalty, and then so many with α and β estimated.
WEAK_DECAY, WEAK_STEPS, ESTIMATING_STEPS = 1e-3, 20, 10


@dataclass
class LevenbergMarquardt(BuiltIn):
    """Solves (JᵀJ + μI)Δw = −∂E/∂w. If E does not fall, μ grows and the step is tried again.

    By default μ follows the gain ratio, which is the fall in E over the fall that J predicted (Nielsen, 1999).
    The rule needs squared error, and all the samples in each update.

    Parameters
    ----------
    mu : float
        The damping μ at the start.
    mu_decrease, mu_increase : float, optional
        Name either for the textbook rule, which multiplies μ by the first (0.1) after a step that lowers E,
        and by the second (10) after one that does not.
    mu_max : float
        A run stalls when μ passes this, which is how it ends at a minimum.
    frozen : list of int
        Places in the flat weights that must not move. [-1] holds the last output's bias.
    """

    mu: Any = 0.001
    mu_decrease: float | None = None
    mu_increase: float | None = None
    mu_max: float = 1e10
    frozen: Sequence[int] = ()

    needs_whole_batch = needs_least_squares = True
    stall_reason = N_("No step lowers the error, however short (μ passed mu_max), as happens at a minimum.")

    def __post_init__(self) -> None:
        require_between("mu_max", self.mu_max, SMALLEST_MU)
        require_between("mu", self.mu, SMALLEST_MU, self.mu_max)
        if self.mu_decrease is not None:
            require_between("mu_decrease", self.mu_decrease, 0, 1)
        if self.mu_increase is not None:
            require_between("mu_increase", self.mu_increase, 1.01)

    def step(self, now: State) -> Array:
        return self._search(now, decay=0, beta=1)[0]

    def _search(self, now: State, decay: float, beta: float) -> tuple[Array, float, GaussNewton]:
        """Raises μ until a step lowers β(Σe² + decay Σw²). Gives the step, E after it, and the system it solved."""
        objective, weights = now.objective, now.weights
        if len(self.frozen) and not -len(weights) <= min(self.frozen) <= max(self.frozen) < len(weights):
            raise ValueError(
                _("frozen is {frozen}, but there are {count} weights and biases.").format(
                    frozen=self.frozen, count=len(weights)
                )
            )
        gradient = now.gradient + decay * weights if decay else now.gradient
        system = GaussNewton(objective.network(weights), objective.X, objective.T, gradient, self.frozen)
        by_gain, growth = self.mu_decrease is None and self.mu_increase is None, 2.0
        mu = self.mu
        while mu <= self.mu_max:
            step = system.step(mu / beta + decay)
            moved = weights + step
            error = now.error_at(moved)
            added_penalty = decay and decay / 2 * (moved @ moved - weights @ weights)
            fall = now.error - (error + added_penalty)
            if fall > 0:  # false of NaN
                if by_gain:
                    gain = min(fall / abs(step.dot(mu / beta * step - gradient) / 2), 1)
                    mu *= max(1 / 3, 1 - (2 * gain - 1) ** 3)
                else:
                    mu *= TEXTBOOK_DECREASE if self.mu_decrease is None else self.mu_decrease
                self.mu = max(float(mu), SMALLEST_MU)
                return step, error, system
            mu *= growth if by_gain else self.mu_increase or TEXTBOOK_INCREASE
            growth *= 2
        self.mu, self.stalled = mu, True
        return np.zeros_like(weights), now.error, system


@dataclass
class BayesianRegularisation(LevenbergMarquardt):
    """Levenberg–Marquardt on βΣe² + αΣw², with α and β estimated afresh from the data after each step.

    The first estimates can take the signal for noise, and then the weights shrink until the output is a flat line.
    So once, within the first eleven epochs, the rule also trains from its start under a weak penalty. It goes on from
    that second attempt if that halves the estimated error on new data. E itself may rise.

    Parameters
    ----------
    mu, mu_decrease, mu_increase, mu_max, frozen
        As for `LevenbergMarquardt`, but with the textbook factors by default.

    Attributes
    ----------
    effective_parameters : float
        γ, the number of weights that the data determine.
    """

    mu: Any = 0.005
    mu_decrease: float | None = TEXTBOOK_DECREASE
    mu_increase: float | None = TEXTBOOK_INCREASE

    alpha = beta = 1.0
    effective_parameters = np.nan
    _start = None  # the first weights and μ, until the second attempt has been made

    def step(self, now: State) -> Array:
        if now.update == 0:
            self._start = now.weights, self.mu
            self._estimate(now.weights, now.error, now.objective.T.size)
        step, error = self._penalised_step(now, self.alpha / self.beta, self.beta)
        if self._start is None or not self._retry_is_due(now, error):
            return step
        rival, weights, rival_error = self._second_attempt(now, *self._start)
        self._start, residuals = None, now.objective.T.size
        if not rival._error_on_new_data(rival_error, residuals) < self._error_on_new_data(error, residuals) / 2:
            return step
        self.mu, self.alpha, self.beta = min(rival.mu, self.mu_max), rival.alpha, rival.beta
        self.effective_parameters, self.stalled = rival.effective_parameters, False
        return weights - now.weights

    def _penalised_step(self, now: State, decay: float, beta: float) -> tuple[Array, float]:
        """A step, and E after it. It also renews α and β."""
        step, error, system = self._search(now, decay, beta)
        curvatures = system.curvatures()
        gamma = np.sum(curvatures / (curvatures + decay))  # the same as P − α tr((βJᵀJ + αI)⁻¹)
        self._estimate(now.weights + step, error, now.objective.T.size, gamma)
        return step, error

    def _estimate(self, weights: Array, error: float, residuals: int, gamma: float | None = None) -> None:
        """α = γ/2Σw² and β = (n − γ)/2Σe². At first γ counts every weight."""
        free = np.delete(weights, list(self.frozen))
        gamma = self.effective_parameters = len(free) if gamma is None else gamma
        alpha, beta = float(gamma / (2 * free @ free)), (residuals - gamma) / np.float64(4 * error)
        # Zero weights, a perfect fit or too few residuals give no estimate, and the last one stands.
        if 0 < alpha < np.inf:
            self.alpha = alpha
        if 0 < beta < np.inf:
            self.beta = beta

    def _retry_is_due(self, now: State, error: float) -> bool:
        if self.stalled or now.update >= EPOCHS_BEFORE_A_RETRY:
            return True
        T = now.objective.T
        error_of_the_mean = len(T) * T.var(axis=0).sum() / 2
        return bool(now.update >= EPOCHS_BEFORE_AN_EARLY_RETRY and error > error_of_the_mean / 2)

    def _second_attempt(self, now: State, weights: Array, mu: float) -> tuple["BayesianRegularisation", Array, float]:
        """The rule that has trained from `weights` and `mu` under a weak penalty, with its weights and their E."""
        rival = BayesianRegularisation(mu, self.mu_decrease, self.mu_increase, self.mu_max, self.frozen)
        for count in range(WEAK_STEPS + ESTIMATING_STEPS):
            if count == WEAK_STEPS:
                rival.mu = mu
            results, gradients = now.objective.evaluate(weights[None])
            state = replace(now, weights=weights, gradient=gradients[0], error=results[0, 0])
            decay, beta = (WEAK_DECAY, 1.0) if count < WEAK_STEPS else (rival.alpha / rival.beta, rival.beta)
            step, error = rival._penalised_step(state, decay, beta)
            weights = weights + step
        return rival, weights, error

    def _error_on_new_data(self, error: float, residuals: int) -> float:
        """Generalised cross-validation: `error`, raised for the share of the `residuals` that γ has used up."""
        return float(error / np.square(1 - self.effective_parameters / residuals))
