"""Fine-tune an encoder together with a head that was trained on its frozen vectors."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import torch

from tagbridge.encoders.head import Head, loss
from tagbridge.encoders.network import Encoder
from tagbridge.runtime.progress import track
from tagbridge.runtime.pytorch import device, fastest_precision, one_thread
from tagbridge.text.evidence import Evidence

EPOCHS = 2
PIECES_PER_BATCH = 512
ENCODER_RATE, HEAD_RATE = 5e-5, 2e-4
WARM_UP = 0.1


def fine_tuned(encoder: Encoder, head: Head, evidence: Evidence, seed: int) -> tuple[Encoder, Head]:
    """The table of pieces stays as it is: training would move only one language's part of it."""
    network = deepcopy(encoder.network).float()
    network.get_input_embeddings().requires_grad_(False)
    encoder, head = replace(encoder, network=network), head.tensors(device())
    layers = [weights for weights in network.parameters() if weights.requires_grad]
    optimizer = torch.optim.AdamW([{"params": layers}, {"params": head.layers}], fused=True)
    pieces, random = encoder.pieces(evidence.corpus), np.random.default_rng(seed)
    batches, word_of = pieces.batches(encoder.frame, PIECES_PER_BATCH), pieces.word_of
    order = np.concatenate([random.permutation(len(batches)) for _ in range(EPOCHS)]).tolist()
    in_bfloat16 = fastest_precision() == torch.bfloat16
    with one_thread(), torch.random.fork_rng():
        torch.manual_seed(seed)  # for dropout
        network.train()
        for step, number in enumerate(track("Fine-tuning the encoder", order)):
            with torch.autocast(device(), torch.bfloat16, enabled=in_bfloat16):
                states = encoder.states(batches[number])
            words, rows, counts = np.unique(
                word_of[batches[number].places], return_inverse=True, return_counts=True
            )
            pooling = states.new_tensor((rows == np.arange(len(words))[:, None]) / counts[:, None])
            wanted = evidence.tag_weights[words], evidence.word_weights[words]
            optimizer.zero_grad()
            loss(head.scores(pooling @ states), *wanted).backward()
            torch.nn.utils.clip_grad_norm_(layers, 1)
            pace = min((step + 1) / (WARM_UP * len(order)), 1 - step / len(order))
            for group, rate in zip(optimizer.param_groups, (ENCODER_RATE, HEAD_RATE), strict=True):
                group["lr"] = rate * pace
            optimizer.step()
    optimizer.zero_grad()
    network.to(torch.bfloat16).to(fastest_precision()).eval()
    return encoder, head.arrays()
