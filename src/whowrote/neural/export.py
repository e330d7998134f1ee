"""Turns a fine-tuned tagger into an int8 ONNX network that runs without torch."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model

from whowrote.neural.tagger import Tagger


def to_onnx(tagger: Tagger) -> bytes:
    """Return a network from one window's token ids to each token's logit and hidden state."""
    tagger.cpu().eval()
    names = ["logits", "hidden"]
    with TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exact, small = Path(folder, "exact.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            tagger,
            (torch.full((1, 8), 5),),
            exact,
            input_names=["ids"],
            output_names=names,
            dynamic_axes={name: {1: "tokens"} for name in ("ids", *names)},
            opset_version=17,
            dynamo=False,
        )
        optimize_model(str(exact), opt_level=0).save_model_to_file(str(exact))
        quantize_dynamic(
            exact,
            small,
            per_channel=True,
            # Seven bits, because x86 processors without VNNI overflow on eight.
            reduce_range=True,
            extra_options={"DefaultTensorType": 1},
        )
        return small.read_bytes()
