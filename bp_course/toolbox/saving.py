"""Networks and their scaling as versioned JSON. Loading one runs no code."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from bp_course.checks import whole_number
from bp_course.files import FilePath, write_whole
from bp_course.language import _
from bp_course.own_data.reading import matlab
from bp_helpers import Network

from .creation import INPUTS, OUTPUTS
from .matrices import matrix
from .net import Net, require_net
from .parameters import in_use
from .ports import Port
from .scaling import RangeSettings, Settings, StdSettings
from .transfers import activation_of

FORMAT, VERSION = "bp-course toolbox", 1
SETTINGS: dict[str, Any] = {kind.name: kind for kind in (RangeSettings, StdSettings)}
FUNCTIONS = ("trainFcn", "divideFcn", "learnFcn", "performFcn")
PARAMETERS = ("trainParam", "divideParam", "learnParam", "performParam", "adaptParam")


def save(path: FilePath, net: Net, *scalings: Any, overwrite: bool = False) -> None:
    """Writes a network to a JSON file, with its own scaling and its settings.

    Parameters
    ----------
    path : str or Path
        The file, such as "model.json".
    net : Net
        The network.
    *scalings
        Any scaling that the script does itself: the `ps` of `mapminmax` or `mapstd`, or matrices such as `minp`.
    overwrite : bool
        Whether to replace a file that holds something else.
    """
    if isinstance(path, Net):
        raise TypeError(_('The file comes first: save("model.json", net).'))
    require_net(net, configured=True)
    content = {
        "format": FORMAT,
        "version": VERSION,
        "net": _net_as_data(net),
        "scalings": [_scaling_as_data(scaling) for scaling in scalings],
    }
    write_whole(path, json.dumps(_plain(content), allow_nan=False).encode(), overwrite)


def load(path: FilePath) -> Any:
    """Reads what `save` wrote to `path`: `net = load(path)`, or `net, ps = load(path)` if a scaling was saved too.

    A .mat file gives a dict of its variables, as in `load("data.mat")["input"]`.
    """
    written = Path(path).expanduser().read_bytes()
    if written.startswith(matlab.MAT_FILE):
        return matlab.variables(written)
    try:
        content = json.loads(written)
        version = content["version"] if content["format"] == FORMAT else None
    except (ValueError, TypeError, KeyError, RecursionError):
        version = None
    if version is None:
        problem = _("{path} is neither a .mat file nor a whole file written by save. For a table, use xlsread.")
        raise ValueError(problem.format(path=path))
    if version != VERSION:
        raise ValueError(
            _("{path} has version {version!r} of the format, and this course reads {supported}. Update it.").format(
                path=path, version=version, supported=VERSION
            )
        )
    try:
        net, scalings = _net_from(content["net"]), [_scaling_from(scaling) for scaling in content["scalings"]]
    except (ValueError, TypeError, LookupError, AttributeError) as problem:
        raise ValueError(_("{path} is damaged: {problem!r}").format(path=path, problem=problem)) from None
    return (net, *scalings) if scalings else net


def _net_as_data(net: Net) -> dict[str, Any]:
    return {
        "name": str(net.name),
        "layers": [
            {"transferFcn": layer.transferFcn, "weights": matrix(W, "net.IW"), "biases": matrix(b, "net.b")[0]}
            for layer, W, b in zip(net.layers, net.network.weights, net.network.biases, strict=True)
        ],
        "input": _port_as_data(net.input),
        "output": _port_as_data(net.output),
        "division_seed": net._division_seed,
        **{field: getattr(net, field) for field in FUNCTIONS},
        **{field: in_use(getattr(net, field)) for field in PARAMETERS},
    }


def _net_from(data: dict[str, Any]) -> Net:
    layers = data["layers"]
    network = Network(
        [matrix(layer["weights"], "weights") for layer in layers],
        [matrix(layer["biases"], "biases").ravel() for layer in layers],
        [activation_of(layer["transferFcn"]) for layer in layers],
    )
    inputs = _port_from(data["input"], INPUTS, network.sizes[0], "linear")
    outputs = _port_from(data["output"], OUTPUTS, network.sizes[-1], network.activations[-1])
    net = Net(network, inputs, outputs, whole_number("division_seed", data["division_seed"], 0))
    for field in ("name", *FUNCTIONS):
        setattr(net, field, data[field])
    for field in PARAMETERS:
        for name, value in data[field].items():
            setattr(getattr(net, field), name, np.inf if value is None else value)
    return net


def _port_as_data(port: Port) -> dict[str, Any]:
    settings = port._settings and _scaling_as_data(port._settings)
    return {"statistics": port._statistics, "processFcns": port.processFcns, "settings": settings}


def _port_from(data: dict[str, Any], called: str, rows: int, activation: str) -> Port:
    port = Port(called, np.array(data["statistics"], dtype=float).reshape(rows, 4), data["processFcns"], activation)
    if port._settings:  # a script may have changed them
        port._settings = _scaling_from(data["settings"])
        if len(port._settings.gain) != rows:
            raise ValueError(_("The scaling of {called} needs {rows} rows.").format(called=called, rows=rows))
    return port


def _scaling_as_data(scaling: Any) -> dict[str, Any]:
    if isinstance(scaling, Settings):
        return {"name": scaling.name, **asdict(scaling)}
    if isinstance(scaling, str | Net):
        raise TypeError(
            _('Save one network in a file, and give the objects, not their names: save("a.json", net, ps).')
        )
    return {"name": "matrix", "values": matrix(scaling, "scalings")}


def _scaling_from(data: dict[str, Any]) -> Any:
    if data["name"] == "matrix":
        return matrix(data["values"], "values")
    fields = {name: matrix(value, name) for name, value in data.items() if name != "name"}
    return SETTINGS[data["name"]](**{name: it if np.ndim(data[name]) else it.item() for name, it in fields.items()})


def _plain(value: Any) -> Any:
    """`value` in the types of JSON, which has no infinity and no NaN: those become null."""
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.ndarray | np.generic | float):
        return np.where(np.isfinite(value), value, None).tolist()  # type: ignore[call-overload]
    return value
