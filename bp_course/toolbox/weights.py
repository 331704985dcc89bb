"""All of a network's weights and biases as one vector, which is how GA and PSO scripts handle them."""

import numpy as np
from numpy.typing import ArrayLike

from bp_course.language import _
from bp_helpers import Array, Network

from .matrices import matrix
from .net import Net, require_net, with_weights


def getwb(net: Net) -> Array:
    """All the numbers of `net` as one column, in MATLAB's order: each layer's biases, then its weights by column."""
    require_net(net, configured=True)
    return np.concatenate([part.ravel() for part in _in_order(net.network)])[:, None]


def setwb(net: Net, wb: ArrayLike) -> Net:
    """A copy of `net` with the weights and biases in `wb`, which is a row or a column in the order of `getwb`."""
    require_net(net, configured=True)
    values, count = matrix(wb, "wb"), net.numWeightElements
    if values.shape not in ((1, count), (count, 1)):
        raise ValueError(
            _("wb must be a row or a column of {count} weights and biases; got shape {shape}.").format(
                count=count, shape=np.shape(wb)
            )
        )
    network, start = net.network.copy(), 0
    for part in _in_order(network):
        part[:] = values.ravel()[start : start + part.size].reshape(part.shape)
        start += part.size
    return with_weights(net, network)


def _in_order(network: Network) -> list[Array]:
    return [part for W, b in zip(network.weights, network.biases, strict=True) for part in (b, W.T)]
