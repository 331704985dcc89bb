"""A 32 × 32 sweep of the traffic run, against JAX's jit(vmap(scan))."""

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from problems import published_traffic
from timing import best_seconds, report

from bp_course import sweep

EPOCHS = 1000


def final_error(start: list, X: Any, T: Any, epochs: int, rate: Any, momentum: Any) -> Any:
    def error(parameters: list, x: Any, t: Any) -> Any:
        W1, W2, b1, b2 = parameters
        return 0.5 * jnp.sum((jax.nn.sigmoid(jax.nn.sigmoid(x @ W1.T + b1) @ W2.T + b2) - t) ** 2)

    def update(state: tuple, sample: tuple) -> tuple:
        parameters, steps = state
        steps = jax.tree.map(lambda g, step: momentum * step - rate * g, jax.grad(error)(parameters, *sample), steps)
        return (jax.tree.map(jnp.add, parameters, steps), steps), None

    def epoch(state: tuple, _: None) -> tuple:
        return jax.lax.scan(update, state, (X, T))[0], None

    (parameters, _), _ = jax.lax.scan(epoch, (start, jax.tree.map(jnp.zeros_like, start)), length=epochs)
    return error(parameters, X, T)


def main() -> None:
    jax.config.update("jax_enable_x64", True)
    net, X, T = published_traffic()
    rates, momenta = np.geomspace(0.001, 0.1, 32), np.linspace(0, 0.9, 32)
    compiled = jax.jit(jax.vmap(partial(final_error, net.weights + net.biases, X, T, EPOCHS)))

    def theirs() -> np.ndarray:
        return np.asarray(compiled(np.repeat(rates, 32), np.tile(momenta, 32))).reshape(32, 32)

    def ours() -> np.ndarray:
        return sweep(net, X, T, rates, momenta, EPOCHS, batch_size=1, allow_unreachable=True).errors

    np.testing.assert_allclose(ours(), theirs(), rtol=1e-9)
    per_update = [1e9 * value / (32 * 32 * EPOCHS * len(X)) for value in best_seconds(ours, theirs, repeats=3)]
    report("32 x 32 sweep of the traffic run", per_update[0], "JAX", per_update[1], "ns", 4)


if __name__ == "__main__":
    main()
