"""Write torch.json: 200 steps of each `torch.optim` optimizer in float64, with torch's own gradients.

The project does not depend on torch. Run this in an environment of its own, with `pip install torch==2.13.0`.
"""

import json
from pathlib import Path

import torch
from torch import optim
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


if __name__ == "__main__":
    torch.set_default_dtype(torch.float64)
    runs = [trajectory(problem, optimizer) for problem in PROBLEMS for optimizer in OPTIMIZERS]
    runs += [trajectory("line", optimizer, batch_size=3) for optimizer in OPTIMIZERS]
    runs += [trajectory("rosenbrock", "momentum", schedule) for schedule in list(SCHEDULES)[1:]]
    head = json.dumps({"torch": torch.__version__, "x": X, "y": Y, "steps": KEPT})
    lines = ",\n".join(map(json.dumps, runs))
    Path(__file__).with_name("torch.json").write_text(f'{head[:-1]}, "runs": [\n{lines}\n]}}\n')
