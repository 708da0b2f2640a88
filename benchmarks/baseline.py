"""What an embedding deduplicator does on every pass: embed all, and compare all pairs."""

import json
import os
import sys
from pathlib import Path

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # as curator does

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
_BATCH = 32
_TOKENS = 256  # the model's own limit
_ROWS = 2_000


def files(local: bool) -> list[str]:
    names = "tokenizer.json", "onnx/model.onnx"
    return [hf_hub_download(MODEL, name, local_files_only=local) for name in names]


def main() -> None:
    texts = json.loads(Path(sys.argv[1]).read_bytes())
    vocabulary, weights = files(local=True)
    tokenizer = Tokenizer.from_file(vocabulary).compile()
    options = onnxruntime.SessionOptions()
    if "--one-thread" in sys.argv:  # waiting threads spin, which would count as processor time
        options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    encoded = (tokenizer.encode(text, padding=None, truncation=None).ids for text in texts)
    rows = sorted((ids[:_TOKENS] for ids in encoded), key=len)
    vectors = []
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH]
        ids = np.array([[*row, *[0] * (len(batch[-1]) - len(row))] for row in batch])
        mask = (ids > 0).astype(np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums = (session.run(None, inputs)[0] * mask[..., None]).sum(axis=1, dtype=np.float32)
        vectors.append(sums / np.linalg.norm(sums, axis=1, keepdims=True))
    matrix = np.vstack(vectors)
    blocks = (matrix[start : start + _ROWS] @ matrix.T for start in range(0, len(matrix), _ROWS))
    print(sum(int((block > 0.85).sum()) for block in blocks))


if __name__ == "__main__":
    main()
