"""Convert a dense Granite 4.0 download to an 8-bit GGUF for llama-server.

llama.cpp's own converter needs PyTorch, which is larger than the model.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

Json = dict[str, Any]
Weights = NDArray[np.float32]

QUANTISATION = gguf.GGMLQuantizationType.Q8_0


def read_json(path: Path) -> Json:
    data: Json = json.loads(path.read_text(encoding="utf-8"))
    return data


def add_architecture(out: gguf.GGUFWriter, config: Json) -> None:
    out.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_feed_forward_length(config["shared_intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_attention_scale(config["attention_multiplier"])
    out.add_embedding_scale(config["embedding_multiplier"])
    out.add_residual_scale(config["residual_multiplier"])
    out.add_logit_scale(config["logits_scaling"])


def add_tokenizer(out: gguf.GGUFWriter, source: Path) -> None:
    tokenizer = read_json(source / "tokenizer.json")
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    types: dict[str, gguf.TokenType] = {}
    for added in tokenizer["added_tokens"]:
        ids[added["content"]] = added["id"]
        # A control token is dropped from the output, and the server has to see <tool_call>.
        types[added["content"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    tokens = sorted(ids, key=lambda token: ids[token])
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("dbrx")
    out.add_token_list(tokens)
    out.add_token_types([types.get(token, gguf.TokenType.NORMAL) for token in tokens])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(out)


def interleave_rotary_halves(weights: Weights, heads: int) -> Weights:
    """Hugging Face keeps each head's two halves apart; llama.cpp expects them interleaved."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def as_llama(name: str, weights: Weights, config: Json) -> Iterator[tuple[str, Weights]]:
    """llama.cpp loads Granite as a Llama, whose gate and up projections are two tensors."""
    if "q_proj" in name:
        yield name, interleave_rotary_halves(weights, config["num_attention_heads"])
    elif "k_proj" in name:
        yield name, interleave_rotary_halves(weights, config["num_key_value_heads"])
    elif "shared_mlp.input_linear" in name:
        for half, values in zip(("mlp.gate_proj", "mlp.up_proj"), np.split(weights, 2)):
            yield name.replace("shared_mlp.input_linear", half), values
    else:
        yield name.replace("shared_mlp.output_linear", "mlp.down_proj"), weights


def add_tensors(out: gguf.GGUFWriter, source: Path, config: Json) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GRANITE, config["num_hidden_layers"])
    for stored_name, stored in load_file(source / "model.safetensors").items():
        for name, weights in as_llama(stored_name, stored.astype(np.float32), config):
            gguf_name = names.get_name(name, try_suffixes=(".weight",))
            if gguf_name is None:
                raise ValueError(f"{name} is not a tensor of a dense Granite model")
            # llama.cpp needs the one-dimensional norm weights in 32 bits.
            if weights.ndim == 1:
                out.add_tensor(gguf_name, weights)
            else:
                out.add_tensor(gguf_name, gguf.quantize(weights, QUANTISATION), raw_dtype=QUANTISATION)


def convert(source: Path, target: Path) -> None:
    config = read_json(source / "config.json")
    out = gguf.GGUFWriter(target, "granite")
    add_architecture(out, config)
    add_tokenizer(out, source)
    add_tensors(out, source, config)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the folder with the downloaded model")
    parser.add_argument("target", type=Path, help="the GGUF file to write")
    args = parser.parse_args()
    convert(args.source, args.target)


if __name__ == "__main__":
    main()
