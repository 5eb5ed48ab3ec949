"""Write torch.json: 200 steps of each `torch.optim` optimizer in float64, with torch's own gradients.

It also writes torch_networks.json: a small network's loss, gradient and largest curvature, in each of its forms.

The project does not depend on torch. Run this in an environment of its own, with `pip install torch==2.13.0`.
"""

import json
from itertools import pairwise, product
from pathlib import Path

import torch
from torch import optim
from torch.nn import functional
from torch.optim import lr_scheduler

STEPS = 200
KEPT = [1, 2, 3, *range(10, STEPS + 1, 10)]
X = [0.5, 1.0, 1.5, 2.5, 3.0, 4.0, 4.5]
Y = [1.9, 3.2, 3.8, 6.3, 6.8, 9.4, 9.7]


def line(p, rows=slice(None)):
    return ((p[0] * torch.tensor(X)[rows] + p[1] - torch.tensor(Y)[rows]) ** 2).mean()


def rosenbrock(p, rows=None):
    return (1 - p[0]) ** 2 + 100 * (p[1] - p[0] ** 2) ** 2


def warm_cosine(optimizer):
    rise = lr_scheduler.LinearLR(optimizer, start_factor=1 / 21, total_iters=20)
    fall = lr_scheduler.CosineAnnealingLR(optimizer, STEPS - 20)
    return lr_scheduler.SequentialLR(optimizer, [rise, fall], milestones=[20])


PROBLEMS = {"line": (line, [-1.0, 4.0], 0.01), "rosenbrock": (rosenbrock, [-1.2, 1.0], 0.0005)}
OPTIMIZERS = {
    "plain": lambda p, rate: optim.SGD(p, rate),
    "momentum": lambda p, rate: optim.SGD(p, rate, momentum=0.9),
    "nesterov": lambda p, rate: optim.SGD(p, rate, momentum=0.9, nesterov=True),
    "adagrad": optim.Adagrad,
    "rmsprop": optim.RMSprop,
    "adam": optim.Adam,
    "adamw": optim.AdamW,
    "adadelta": optim.Adadelta,
}
SCHEDULES = {
    "constant": lambda optimizer: lr_scheduler.LambdaLR(optimizer, lambda t: 1),
    "step": lambda optimizer: lr_scheduler.StepLR(optimizer, 30, 0.5),
    "exponential": lambda optimizer: lr_scheduler.ExponentialLR(optimizer, 0.99),
    "inverse": lambda optimizer: lr_scheduler.LambdaLR(optimizer, lambda t: 1 / (1 + 0.05 * t)),
    "cosine": warm_cosine,
}


def trajectory(problem, optimizer, schedule="constant", batch_size=None):
    loss, start, rate = PROBLEMS[problem]
    params = torch.tensor(start, requires_grad=True)
    stepper = OPTIMIZERS[optimizer]([params], rate)
    scheduler = SCHEDULES[schedule](stepper)
    batches = torch.arange(len(X)).split(batch_size or len(X))
    path = [start]
    for step in range(STEPS):
        stepper.zero_grad()
        loss(params, batches[step % len(batches)]).backward()
        stepper.step()
        scheduler.step()
        path.append(params.tolist())
    settings = {"problem": problem, "optimizer": optimizer, "schedule": schedule, "batch_size": batch_size}
    return settings | {"start": start, "rate": rate, "path": [path[step] for step in KEPT]}


ACTIVATIONS = {"sigmoid": torch.sigmoid, "tanh": torch.tanh, "relu": torch.relu, "linear": lambda z: z}
PENALTIES = [{}, {"decay": 0.1}, {"l1": 0.05}, {"decay": 0.1, "l1": 0.05}]
WIDTHS = [3, 2]


def network(x, y, params, activation, regression, decay=0, l1=0):
    def loss(p):
        values, penalty = x, 0
        for layer, (inputs, outputs) in enumerate(pairwise([2, *WIDTHS, 1])):
            weights, biases, p = p.tensor_split([outputs * inputs, outputs * (inputs + 1)])
            values = ACTIVATIONS[activation](values) if layer else values
            values = functional.linear(values, weights.view(outputs, inputs), biases)
            penalty += decay / 2 * weights.square().sum() + l1 * weights.abs().sum()
        if regression:
            return functional.mse_loss(values[:, 0], y) + penalty
        return functional.binary_cross_entropy_with_logits(values[:, 0], (y > 0).double()) + penalty

    return {
        "options": {"activation": activation, "regression": regression, "decay": decay, "l1": l1},
        "loss": loss(params).item(),
        "gradient": torch.autograd.functional.jacobian(loss, params).tolist(),
        "curvature": torch.linalg.eigvalsh(torch.autograd.functional.hessian(loss, params))[-1].item(),
    }


def networks():
    torch.manual_seed(1)
    x, y, params = (torch.randn(shape).round(decimals=2) for shape in ((9, 2), (9,), (20,)))
    params[1] = 0  # where |w| has no derivative
    forms = product(ACTIVATIONS, [False, True], PENALTIES)
    cases = [
        network(x, y, params, activation, regression, **penalty) for activation, regression, penalty in forms
    ]
    return {"x": x.tolist(), "y": y.tolist(), "widths": WIDTHS, "params": params.tolist()}, cases


def write(name, head, runs):
    head, lines = json.dumps({"torch": torch.__version__, **head}), ",\n".join(map(json.dumps, runs))
    Path(__file__).with_name(name).write_text(f'{head[:-1]}, "runs": [\n{lines}\n]}}\n')


if __name__ == "__main__":
    torch.set_default_dtype(torch.float64)
    runs = [trajectory(problem, optimizer) for problem in PROBLEMS for optimizer in OPTIMIZERS]
    runs += [trajectory("line", optimizer, batch_size=3) for optimizer in OPTIMIZERS]
    runs += [trajectory("rosenbrock", "momentum", schedule) for schedule in list(SCHEDULES)[1:]]
    write("torch.json", {"x": X, "y": Y, "steps": KEPT}, runs)
    write("torch_networks.json", *networks())
