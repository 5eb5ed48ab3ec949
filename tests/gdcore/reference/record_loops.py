"""Writes torch_loops.json: what real torch training loops record. Run it by hand, with torch installed."""

import json
from pathlib import Path

import torch

OPTIMIZERS = {
    "plain": lambda params: torch.optim.SGD(params, lr=0.05),
    "momentum": lambda params: torch.optim.SGD(params, lr=0.05, momentum=0.9),
    "adam": lambda params: torch.optim.Adam(params, lr=0.05),
}
torch.manual_seed(0)
X = (torch.randn(12, 2) + 0.5).round(decimals=2)
Y = (X @ torch.tensor([2.0, -1.0]) + 1 + 0.3 * torch.randn(12)).round(decimals=2)


def train(
    optimizer="plain", *, zero_grad=True, logistic=False, squeeze=True, batch_size=12, reduction="mean"
):
    """The usual loop, which records after each step and so never records its random start."""
    model = torch.nn.Linear(2, 1)
    stepper = OPTIMIZERS[optimizer](model.parameters())
    criterion = (torch.nn.BCEWithLogitsLoss if logistic else torch.nn.MSELoss)(reduction=reduction)
    data = torch.utils.data.TensorDataset(X, (Y > 1).float() if logistic else Y)
    path, losses = [], []
    while len(path) < 15:
        for x, y in torch.utils.data.DataLoader(data, batch_size):
            if zero_grad:
                stepper.zero_grad()
            loss = criterion(model(x).squeeze(1) if squeeze else model(x), y)
            loss.backward()
            stepper.step()
            path.append(torch.nn.utils.parameters_to_vector(model.parameters()).tolist())
            losses.append(loss.item())
    return {"path": path, "losses": losses}


loops = {name: train(name) for name in OPTIMIZERS}
loops |= {f"{name} without zero_grad": train(name, zero_grad=False) for name in OPTIMIZERS}
loops |= {
    "logistic": train(logistic=True),
    "logistic without zero_grad": train(logistic=True, zero_grad=False),
    "batches": train(batch_size=5),
    "batches without zero_grad": train(batch_size=5, zero_grad=False),
    "unsqueezed": train(squeeze=False),
    "summed": train(reduction="sum"),
}
record = {"torch": torch.__version__, "x": X.tolist(), "y": Y.tolist(), "loops": loops}
Path(__file__).with_name("torch_loops.json").write_text(json.dumps(record) + "\n")
