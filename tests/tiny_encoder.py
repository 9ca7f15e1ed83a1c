"""A randomly initialised encoder that is small enough for every test."""

from collections import Counter
from functools import cache
from pathlib import Path
from string import ascii_letters, digits, punctuation
from tempfile import TemporaryDirectory

from tagbridge.api.demo import SOURCE, TARGET, TREEBANK

POSITIONS = 42


def tiny_encoder() -> str:
    """Its folder, which lasts as long as the process."""
    return _saved().name


@cache
def _saved() -> TemporaryDirectory:
    import torch
    from transformers import BertConfig, BertModel

    folder = TemporaryDirectory()
    text = " ".join(path.read_text("utf-8") for path in (SOURCE, TARGET, TREEBANK))
    words = [word for word in Counter(text.lower().replace(".", " ").split()) if word.isalpha()]
    characters = ascii_letters + digits + punctuation
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = dict.fromkeys([*special, *characters, *(f"##{c}" for c in characters), *words])
    Path(folder.name, "vocab.txt").write_text("\n".join(pieces), "utf-8")
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=96,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=POSITIONS,
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = BertModel(config)
    # A word's vector is to depend more on the word than on its place.
    network.embeddings.word_embeddings.weight.data *= 4
    network.save_pretrained(folder.name)
    return folder
