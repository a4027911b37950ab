"""Writes the values that the Go tests are held to, from float64 PyTorch, scikit-learn and XGBoost on invented data.

python testdata/golden.py
"""

import json
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from sklearn.ensemble import (
    AdaBoostClassifier,
    ExtraTreesClassifier,
    GradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from xgboost import XGBClassifier

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent / "bench" / "peers"))

import hgcgan  # noqa: E402
import resgcna  # noqa: E402

Tensors = dict[str, torch.Tensor]


def save(name: str, tensors: Tensors) -> None:
    lines = []
    for key, tensor in tensors.items():
        rows = [[float(f"{x:.7g}") for x in row] for row in torch.atleast_2d(tensor.detach()).tolist()]
        lines.append(f"{json.dumps(key)}:{json.dumps(rows, separators=(',', ':'))}")
    (HERE / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def short(*shape: int, scale: float = 1) -> torch.Tensor:
    """Normal numbers that are brief to write down."""
    return (torch.randn(*shape) * scale).round(decimals=2)


def links(rows: int, columns: int) -> torch.Tensor:
    return (torch.rand(rows, columns) < 0.25).double()


def resgcna_case() -> Tensors:
    """The peer's own model, with every weight moved off its special starting value."""
    known = links(13, 19)
    graphs = [resgcna.top_k_graph(resgcna.gip(x.numpy()), 4).astype(np.float64) for x in (known, known.T)]
    model = resgcna.ResGCNA(graphs[0], graphs[1], width=16)
    case = {"known": known}
    for side, encoder, graph in zip(("lncrna", "disease"), (model.rows, model.columns), graphs, strict=True):
        encoder.features = short(len(graph), 16)
        case |= {f"{side}.graph": torch.tensor(graph), f"{side}.features": encoder.features}
    for weights in model.parameters():
        weights.data = (weights.data + short(*weights.shape, scale=0.1)).round(decimals=2)
    loss = F.binary_cross_entropy_with_logits(model(), known)
    loss.backward()

    for name, weights in model.named_parameters():
        assert weights.grad is not None
        ours = name.replace("rows.", "lncrna.").replace("columns.", "disease.").replace("norm3", "norm")
        for prefix, tensor in (("", weights), ("grad ", weights.grad)):
            by_node = "norm" in name
            by_output = name.endswith("weight") and "gcn" not in name
            case[prefix + ours] = tensor[:, None] if by_node else tensor.T if by_output else tensor
    return case | {"loss": loss}


def hgcgan_case() -> Tensors:
    """Equations 5 to 11 on whole graphs, for both variants, on one fixed batch."""
    lncrnas, mirnas, diseases, width, hidden, alpha = 9, 6, 11, 8, 16, 0.1
    names = {"l": "lncrna", "m": "mirna", "d": "disease"}
    case = {"ld": links(lncrnas, diseases), "lm": links(lncrnas, mirnas), "md": links(mirnas, diseases)}
    case |= {"noisy ld": links(lncrnas, diseases), "noisy lm": links(lncrnas, mirnas)}
    features = {"l": short(lncrnas, 4), "m": short(mirnas, width), "d": short(diseases, width)}
    rows, profiles, mask = torch.tensor([7, 2, 0, 5]), links(4, diseases), 1 - links(4, diseases)
    target = case["ld"][rows] * mask
    case |= {f"{names[kind]}.features": x for kind, x in features.items()}
    case |= {"rows": rows[:, None].double(), "profiles": profiles, "mask": mask, "target": target}
    weights: Tensors = {}

    def linear(name: str, x: torch.Tensor, outputs: int) -> torch.Tensor:
        if f"{name}.bias" not in weights:
            weights[f"{name}.weight"] = short(x.shape[1], outputs, scale=x.shape[1] ** -0.5).requires_grad_()
            weights[f"{name}.bias"] = (short(outputs, scale=0.2) + 0.25).requires_grad_()
        return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def perceptron(name: str, x: torch.Tensor, *widths: int) -> torch.Tensor:
        for i, outputs in enumerate(widths):
            x = linear(f"{name}{i + 1}", x.relu() if i else x, outputs)
        return x

    def embed(prefix: str) -> torch.Tensor:
        graph, nodes = hgcgan.network(case[prefix + "ld"], case[prefix + "lm"], case["md"], False), features
        for depth in (1, 2, 3):
            updated = {}
            for to in "l" if depth == 3 else "lmd":
                sources = {k: x if k == to else graph[to + k] @ x for k, x in nodes.items()}
                parts = [linear(f"graph{depth}.{names[to]}.{names[k]}", x, width) for k, x in sources.items()]
                updated[to] = torch.stack(parts).sum(0)
            nodes = updated if depth == 3 else {k: x.relu() for k, x in updated.items()}
        return F.normalize(nodes["l"], p=1, dim=1)[rows]

    def realism(row: torch.Tensor, embedding: torch.Tensor) -> torch.Tensor:
        return perceptron("critic", torch.cat([row, embedding], 1), 4 * hidden, hidden // 2, hidden // 16, 1).mean()

    for variant, gain in (("paper", 1), ("denoising", width**0.5)):
        embedding = embed("noisy ")
        inputs = torch.cat([profiles, gain * embedding], 1)
        logits = perceptron("generator", inputs, hidden, 2 * hidden, 4 * hidden, diseases)
        filtered = logits.sigmoid() * mask
        mistake = (filtered - target).square()
        if variant == "denoising":
            mistake = F.binary_cross_entropy_with_logits(logits * mask, target, reduction="none")
        losses = {
            "generator": alpha * mistake.sum(1).mean() - realism(filtered, embedding),
            "critic": realism(filtered, embedding) - realism(target, embed("")),
        }
        for part, loss in losses.items():
            trained = {name: w for name, w in weights.items() if name.startswith("critic") == (part == "critic")}
            grads = torch.autograd.grad(loss, list(trained.values()), retain_graph=True)
            case[f"{variant} {part} loss"] = loss
            case |= {f"{variant} grad {name}": grad for name, grad in zip(trained, grads, strict=True)}
    return case | weights


def optimiser_case() -> Tensors:
    """Ten steps of each optimiser on given gradients, some of them tiny."""
    case = {"start": short(3, 21)}
    case |= {f"grad {step}": short(3, 21) * torch.tensor([[1], [1e-4], [1e-8]]) for step in range(10)}
    for name, optimiser in (("adam", torch.optim.Adam), ("rmsprop", torch.optim.RMSprop)):
        weights = case["start"].clone()
        steps = optimiser([weights], 0.01)
        for step in range(10):
            weights.grad = case[f"grad {step}"]
            steps.step()
            case[f"{name} {step}"] = weights.clone()
    return case


def forest_case() -> Tensors:
    """AUC and tree size on features that the Go test makes again with the same recurrence."""
    samples, features, state, draws = 6000, 30, 1, []
    for _ in range(samples * (features + 1)):
        state = state * 48271 % (2**31 - 1)
        draws.append(state / (2**31 - 1))
    table = np.array(draws).reshape(samples, features + 1)
    x = np.maximum(table[:, :features] - np.linspace(0, 0.9, features), 0).astype(np.float32)  # as after a ReLU
    y = sum(x[:, a] * x[:, b] for a, b in pairwise(range(6))) + x[:, 20] + 0.6 * table[:, features] > 1.2
    forests = [ExtraTreesClassifier(100, random_state=seed).fit(x[:3000], y[:3000]) for seed in range(5)]
    others = {
        "random forest": RandomForestClassifier(random_state=0),
        "adaboost": AdaBoostClassifier(),
        "gbdt": GradientBoostingClassifier(random_state=0),
        "xgboost": XGBClassifier(),
    }
    return {
        name: torch.tensor(roc_auc_score(y[3000:], other.fit(x[:3000], y[:3000]).predict_proba(x[3000:])[:, 1]))
        for name, other in others.items()
    } | {
        "extra trees": torch.tensor([roc_auc_score(y[3000:], f.predict_proba(x[3000:])[:, 1]) for f in forests]).mean(),
        "nodes": torch.tensor([float(tree.tree_.node_count) for f in forests for tree in f.estimators_]).mean(),
    }


def logistic_case() -> Tensors:
    """A logistic regression on every pair of a row of left and a row of right."""
    left, right = short(12, 3), short(10, 3)
    x = torch.cat([left.repeat_interleave(10, 0), right.repeat(12, 1)], 1)
    y = (x @ torch.randn(6) + torch.randn(120) > 0.5).double()
    chances = LogisticRegression(tol=1e-8).fit(x, y).predict_proba(x)[:, 1]
    return {"left": left, "right": right, "labels": y.view(12, 10), "chances": torch.tensor(chances).view(12, 10)}


if __name__ == "__main__":
    torch.set_default_dtype(torch.float64)
    for make in (resgcna_case, hgcgan_case, optimiser_case, forest_case, logistic_case):
        torch.manual_seed(1)
        save(make.__name__.removesuffix("_case"), make())
