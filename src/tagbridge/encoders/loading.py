"""Pretrained encoders: from the Hugging Face Hub or a folder, and inside a model file.

Weights are read from safetensors alone, and no code that comes with a model is run.
"""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors import SafetensorError

from tagbridge.encoders.subwords import WIDTH_STEP, Frame
from tagbridge.errors import InputError, UsageError
from tagbridge.formats.checks import Inconsistent, require, typed
from tagbridge.formats.modelfile import State, pack_strings

if TYPE_CHECKING:
    from tagbridge.encoders.network import Encoder

# The middle layer tags and aligns across languages as well as any above it.
DEPTH = 0.5
# Attention takes time with the square of a window's length.
WIDEST_WINDOW = 256

_WEIGHTS = "model*.safetensors"
_FILES = [
    *(_WEIGHTS, "model.safetensors.index.json", "config.json", "special_tokens_map.json"),
    *("tokenizer*.json", "vocab.*", "merges.txt", "*.model"),
]
# Settings through which a configuration can name code, or other files to read.
_IGNORED = ("_", "auto_map", "quantization", "transformers_")


def require_transformers() -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise UsageError("an encoder needs PyTorch: pip install 'tagbridge[neural]'")


def read_encoder(name: str, depth: float = DEPTH) -> "Encoder":
    """The lowest layers of an encoder; `depth` is their share of all."""
    require_transformers()
    from transformers import AutoTokenizer

    with _quietly():
        folder = Path(name) if Path(name).is_dir() else _downloaded(name)
        if not any(folder.glob(_WEIGHTS)):
            raise InputError("has no model.safetensors; weights in other formats are unsafe", name)
        try:
            config = _config(json.loads((folder / "config.json").read_bytes()), name)
            config.num_hidden_layers = max(round(depth * config.num_hidden_layers), 1)
            tokenizer = AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False, add_prefix_space=True
            )
            network = _network(config, name, folder)
        except (
            OSError,
            ValueError,
            TypeError,
            ImportError,
            RuntimeError,
            SafetensorError,
        ) as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"cannot be loaded as an encoder: {cause}", name) from None
    if not hasattr(tokenizer, "backend_tokenizer"):
        cause = "has no fast tokeniser (tokenizer.json), so choose another encoder"
        raise InputError(cause, name)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError("has no tokeniser files", name)
    framed = tokenizer("a", return_special_tokens_mask=True)
    ids, special = framed["input_ids"], framed["special_tokens_mask"]
    opening, closing = ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]
    # RoBERTa keeps two positions for itself.
    positions = getattr(config, "max_position_embeddings", WIDEST_WINDOW + 2) - 2
    room = min(positions // 4 * 4, WIDEST_WINDOW) - len(opening) - len(closing)
    frame = Frame(opening, closing, tokenizer.pad_token_id or 0, room)
    origin = Path(name).resolve().name if folder == Path(name) else name
    splitter = tokenizer.backend_tokenizer
    return _encoder(origin, network, splitter, frame, tokenizer.unk_token_id or 0)


def encoder_state(encoder: "Encoder") -> State:
    """NumPy lacks bfloat16, so the weights are stored as its bits."""
    import torch

    arrays = {
        f"network.{name}": tensor.to("cpu", torch.bfloat16).view(torch.int16).numpy()
        for name, tensor in encoder.network.state_dict().items()
    }
    config = _harmless(json.loads(encoder.network.config.to_json_string(use_diff=False)))
    values = {"origin": encoder.origin, "frame": encoder.frame, "unknown": encoder.unknown}
    splitter = pack_strings([encoder.splitter.to_str()])
    return State({"encoder": values | {"config": config}}, arrays | {"splitter": splitter})


def stored_encoder(state: State) -> "Encoder":
    require_transformers()
    import torch
    from tokenizers import Tokenizer

    values = state.values["encoder"]
    origin, frame = typed("origin", values["origin"], str), Frame(*values["frame"])
    bits = {name: array for name, array in state.arrays.items() if name.startswith("network.")}
    for name, array in bits.items():
        # Beyond these bits lie weights over a billion, and those that are not finite.
        sound = array.dtype == np.int16 and (array & 0x7FFF).max(initial=0) < 0x4E80
        require(sound, f"{name} has a value out of range")
    weights = {
        name.removeprefix("network."): torch.from_numpy(array).view(torch.bfloat16)
        for name, array in bits.items()
    }
    try:
        with _quietly():
            config = _config(values["config"], origin)
            _check_size(config, weights)
            network = _network(config, origin, None, weights)
        splitter = Tokenizer.from_str(state.strings("splitter")[0])
        encoder = _encoder(origin, network, splitter, frame, values["unknown"])
        _check_runs(encoder)
    except (InputError, Inconsistent, MemoryError):
        raise
    except Exception:  # both libraries raise errors of every type, the bare one too
        raise Inconsistent("the encoder's weights, settings and tokeniser do not fit") from None
    return encoder


def _check_size(config: Any, weights: dict[str, Any]) -> None:
    """Before the network is built, so that false settings cost neither time nor memory."""
    import torch
    from transformers import MODEL_MAPPING

    require(
        0 < config.num_hidden_layers <= max(len(weights), 100), "the encoder has too many layers"
    )
    with torch.device("meta"):
        wanted = MODEL_MAPPING[type(config)](config).state_dict()
    for name, tensor in wanted.items():
        shape = weights.get(name, tensor).shape
        require(shape == tensor.shape, f"network.{name} has the wrong shape")


def _check_runs(encoder: "Encoder") -> None:
    """The widest window fits, and every piece has a vector."""
    import torch

    opening, closing, padding, room = encoder.frame
    last = max(encoder.splitter.get_vocab(with_added_tokens=False).values())
    pieces = [typed("frame", each, int) for each in (*opening, *closing, padding, encoder.unknown)]
    known = encoder.network.get_input_embeddings().weight.shape[0]
    require(min(pieces) >= 0 and max(last, *pieces) < known, "a piece has no vector")
    width = len(opening) + typed("frame", room, int) + len(closing)
    require(
        room > 0 and width <= WIDEST_WINDOW and width % WIDTH_STEP == 0, "frame is out of range"
    )
    ids = torch.tensor([[*opening, *[last] * room, *closing]], device=encoder.network.device)
    with torch.inference_mode():
        require(encoder.network(input_ids=ids)[0].isfinite().all(), "the encoder gives no vectors")


def _downloaded(name: str) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import DryRunError

    try:
        try:
            planned = snapshot_download(name, allow_patterns=_FILES, dry_run=True)
        except DryRunError:  # out of reach, but an earlier download may serve
            return Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
        if size := sum(file.file_size for file in planned if file.will_download):
            logging.getLogger(__name__).info(f"Downloading {name}: {size / 1e6:,.0f} MB, once.")
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except (OSError, ValueError):
        cause = "is neither a folder nor a model that can be fetched from the Hugging Face Hub"
        raise InputError(cause, name) from None


def _harmless(settings: dict[str, Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in settings.items()
        if not key.startswith(_IGNORED) and not key.endswith("_implementation") and key != "dtype"
    }


def _config(settings: dict[str, Any], name: str) -> Any:
    from transformers import CONFIG_MAPPING, MODEL_FOR_MASKED_LM_MAPPING

    kind = settings.get("model_type")
    if kind not in CONFIG_MAPPING:
        raise InputError(f"is a model of the kind {kind!r}, which needs code of its own", name)
    config = CONFIG_MAPPING[kind].from_dict(_harmless(settings))
    if config.is_encoder_decoder or type(config) not in MODEL_FOR_MASKED_LM_MAPPING:
        raise InputError(f"is a model of the kind {kind!r}, which is no text encoder", name)
    return config


def _network(config: Any, name: str, folder: Path | None, weights: Any = None) -> Any:
    """Weights are always rounded to bfloat16, so that saving them loses nothing."""
    import torch
    from transformers import MODEL_MAPPING

    from tagbridge.runtime.pytorch import device, fastest_precision

    network, found = MODEL_MAPPING[type(config)].from_pretrained(
        folder,
        config=config,
        state_dict=weights,
        dtype=torch.bfloat16,
        use_safetensors=True,
        output_loading_info=True,
    )
    if missing := sorted(key for key in found["missing_keys"] if not key.startswith("pooler")):
        raise InputError(f"lacks some weights, such as {missing[0]}", name)
    if hasattr(network, "pooler"):
        network.pooler = None
    return network.to(device(), fastest_precision()).eval()


def _encoder(origin: str, network: Any, splitter: Any, frame: Frame, unknown: int) -> "Encoder":
    from tagbridge.encoders.network import Encoder

    splitter.no_padding()
    splitter.no_truncation()
    splitter.encode_special_tokens = True  # a `<s>` in the text is text
    return Encoder(origin, network, splitter, frame, unknown)


@contextmanager
def _quietly() -> Iterator[None]:
    """`transformers` would list every weight of the layers that are left out."""
    from transformers.utils import logging as chatter

    level, bars = chatter.get_verbosity(), chatter.is_progress_bar_enabled()
    chatter.set_verbosity_error()
    chatter.disable_progress_bar()
    try:
        yield
    finally:
        chatter.set_verbosity(level)
        if bars:
            chatter.enable_progress_bar()
