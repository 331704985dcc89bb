"""What to do about a MATLAB name that is in the wrong place, or is not provided."""

import re

from bp_course.language import N_, _

_MISPLACED = {
    "train(gd|gdm|gda|gdx|rp|scg|lm|br)": N_(
        '"{name}" is a trainer. Write net.trainFcn = "{name}", or give it to newff after the list of transfer '
        'functions, which may be empty: newff(…, [], "{name}").'
    ),
    "learngdm?": N_('"{name}" is a learning function. Write net.learnFcn = "{name}".'),
    "tansig|logsig|purelin|poslin|satlins?|softmax": N_(
        '"{name}" is a transfer function. newff takes those of all the layers in one list, such as ["tansig", '
        '"purelin"]. Or write net.layers[0].transferFcn = "{name}".'
    ),
    "mse|msereg|sse|mae|crossentropy": N_('"{name}" is a performance function. Write net.performFcn = "{name}".'),
}

_NOT_PROVIDED = {
    "traincg[bfp]|trainoss": N_('The nearest trainer is "trainscg", which also follows conjugate directions.'),
    "trainbfgc?": N_('The nearest trainer is "trainlm", or "trainscg" for a large network or for cross-entropy.'),
    "trainb|trainbp": N_('The nearest trainer is "traingd".'),
    "trainbp[amx]": N_('The nearest trainer is "traingdx".'),
    "train[crs]": N_("To update the weights after each sample, use adapt."),
    r"narx?net|timedelaynet|distdelaynet|layrecnet|elmannet|new(elm|narx\w*|fftd|dtdnn|lrn)|preparets|(close|open)loop"
    r"|(add|remove)delay|tonndata|(input|feedback)Delays": N_(
        "Networks with delays or feedback are not provided. To forecast a series from its own past, use "
        "bp_course.forecast(table, targets=[…], horizon=5)."
    ),
    "newfit|cascadeforwardnet|newcf|newrbe?|newgrnn|network|initff": N_("The nearest network is fitnet."),
    "newpr|newpnn|lvqnet|newlvq|perceptron|newp": N_("The nearest network is patternnet."),
    "newlind?|linearlayer": N_("For a linear network, use fitnet([])."),
    "tanh|radbasn?|tribas|elliot2?sig|hardlims?|netinv": N_('The nearest transfer function is "tansig".'),
    "compet": N_('compet has no slope. Train with "softmax", and call compet on the outputs.'),
    "sae": N_('The nearest measure is "mae".'),
    "plottrainstate|nntraintool|nntool|nftool|nprtool": N_("Use print(tr) and plotperform(tr)."),
    "plotfit|plotresponse": N_("Use plotregression(T, Y), or plt.plot(P.T, Y.T)."),
    "roc": N_("Use plotroc(T, Y)."),
    "RandStream|rand[ni]?|randperm": N_(
        "Use np.random.default_rng(seed), with its random, normal, integers and permutation. The toolbox's rng(seed) "
        "seeds only weights and divisions."
    ),
    "num2str|disp|fprintf|sprintf": N_('Use print with an f-string, as in print(f"RMSE = {{error:.3f}}").'),
    "size|length|zeros|ones|sqrt|mean|std|repmat|reshape|linspace|find": N_("Use NumPy: import numpy as np."),
    "figure|plot|subplot|legend|title|[xy]label": N_("Use Matplotlib: import matplotlib.pyplot as plt."),
    "xlswrite|writematrix|csvwrite": N_('Use writetable(pd.DataFrame(matrix), "name.csv").'),
    "getx|setx|formwb|separatewb": N_("Use getwb and setwb, and read the parts from net.IW, net.LW and net.b."),
    "initFcn|initnw|initlay|rands|inputWeights|layerWeights|biases|revert": N_(
        "init draws Nguyen–Widrow weights. For others, assign net.IW, net.LW and net.b, or use setwb."
    ),
    r"\w+Connect": N_("Every layer has biases, and feeds the next layer only."),
    "processParams": N_("For another range, set processFcns = [] and scale the data with mapminmax(x, ymin, ymax)."),
    "processpca|prepca|trapca": N_("Use np.linalg.svd on the result of mapstd."),
    "removeconstantrows|fixunknowns": N_("A constant row does no harm here. Leave out the columns that hold NaN."),
    "genFunction|gensim": N_("Use save(path, net) and load(path)."),
    "ga|gaoptimset|particleswarm|initializega": N_(
        "Lesson 08 searches for weights with bp_course.problems.populations."
    ),
    r"\w+_dataset": N_(
        "MATLAB's data are not included. Use bp_course.datasets or bp_course.read_table, and transpose."
    ),
    "readmatrix|csvread|textread|importdata": N_("Use xlsread(path), which also reads CSV and text."),
    "readtable": N_("Use bp_course.read_table(path)."),
}


def advice_on(name: str) -> str:
    """Whole sentences about `name`, or nothing if it is not a name that is known from MATLAB."""
    found = (advice for names, advice in (_MISPLACED | _NOT_PROVIDED).items() if re.fullmatch(names, name))
    return _(next(found, "")).format(name=name)
