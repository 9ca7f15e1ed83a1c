"""Linear layers that multiply 8-bit integers, about twice as fast as float32. It needs PyTorch.

They call the oneDNN operators to which PyTorch's compiler lowers its own quantised layers.
"""

from copy import deepcopy
from typing import Any

import torch

# AVX2 adds two products in 16 bits, which 8-bit inputs overflow with weights any larger.
LARGEST_WEIGHT = 63
LARGEST_INPUT = 255
OUTLIERS = 24


class QuantizedLinear(torch.nn.Module):  # type: ignore[misc]
    """Each input row has a scale of its own, so that its result does not depend on the batch.

    A few columns of a transformer's states dwarf the others. Those of the largest `typical` size
    stay in floating point, as in LLM.int8 (Dettmers et al. 2022).
    """

    def __init__(self, layer: torch.nn.Linear, typical: torch.Tensor) -> None:
        super().__init__()
        self.outliers = typical.topk(min(OUTLIERS, len(typical) // 2)).indices
        self.ordinary = torch.ones(len(typical)).index_fill(0, self.outliers, 0)
        weights = layer.weight.detach()
        self.scales = (weights * self.ordinary).abs().amax(dim=1).clamp(min=1e-12) / LARGEST_WEIGHT
        steps = (weights * self.ordinary / self.scales[:, None]).round()
        self.packed = torch.ops.onednn.qlinear_prepack(steps.to(torch.int8), None)
        self.zeros = torch.zeros(len(steps), dtype=torch.long)
        bias = torch.zeros(len(steps)) if layer.bias is None else layer.bias.detach()
        self.exact = torch.vstack([weights.T[self.outliers], steps.sum(dim=1) * self.scales, bias])

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.flatten(end_dim=-2)
        ordinary = rows * self.ordinary
        least = ordinary.amin(dim=1, keepdim=True)
        step = (ordinary.amax(dim=1, keepdim=True) - least).clamp(min=1e-12) / LARGEST_INPUT
        steps = ordinary.sub_(least - step / 2).div_(step).to(torch.uint8)
        products: torch.Tensor = torch.ops.onednn.qlinear_pointwise(
            *(steps, 1.0, 0, self.packed, self.scales, self.zeros, None),
            *(1.0, 0, torch.float32, "none", [], ""),
        )
        rest = torch.hstack([rows[:, self.outliers], least, torch.ones_like(least)])
        return products.mul_(step).addmm_(rest, self.exact).unflatten(0, inputs.shape[:-1])


def is_faster(weights: torch.Tensor) -> bool:
    """Integers are known to be so only than float32, on an x86 processor."""
    on_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX")
    return bool(on_x86 and weights.is_cpu and weights.dtype == torch.float32)


def quantized(network: Any) -> Any:
    """A copy that only runs, or the network itself where that is as fast."""
    if not is_faster(next(network.parameters())):
        return network
    copy = deepcopy(network, {id(weights): weights for weights in network.parameters()})
    typical = _typical_inputs(copy)
    for name, layer in list(copy.named_modules()):
        if layer in typical:
            copy.set_submodule(name, QuantizedLinear(layer, typical[layer]))
    return copy


def _typical_inputs(network: Any) -> dict[Any, torch.Tensor]:
    """The size of each layer's input columns. The same ones stand out whatever the text."""
    typical = {}

    def measure(layer: Any, inputs: tuple[torch.Tensor]) -> None:
        typical[layer] = inputs[0].flatten(end_dim=-2).square().mean(dim=0).sqrt()

    for layer in network.modules():
        if isinstance(layer, torch.nn.Linear):
            layer.register_forward_pre_hook(measure)
    pieces = torch.linspace(0, network.config.vocab_size - 1, 128).long()
    with torch.no_grad():
        network(input_ids=pieces.reshape(16, 8).T)
    return typical
