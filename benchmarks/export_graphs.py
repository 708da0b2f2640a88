"""Write the weightless ONNX graphs in curator/inference/graphs. Needs `onnx`.

The graphs are spelt out here and not traced from torch, for two savings that a trace cannot make.
Each token is rounded to 8 bits on a scale of its own, which DeBERTa's outliers need. And DeBERTa's
position tables are projected once, at load, and not for every batch.
"""

import zipfile
from dataclasses import dataclass

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from curator.matching.encoder import GRAPHS, graph_name

MICROSOFT = "com.microsoft"
POSITIONS = 512
# DeBERTa gives each distance up to this its own row, so the graph serves sequences this long.
REACH = 128
GELU_FLOOR = 0.17


@dataclass(frozen=True)
class Shape:
    model_type: str
    num_hidden_layers: int
    hidden_size: int
    heads: int = 12

    @property
    def relative(self) -> bool:
        return self.model_type == "deberta-v2"


SHAPES = [
    Shape("bert", 6, 384),
    Shape("bert", 12, 384),
    Shape("bert", 12, 768),
    Shape("deberta-v2", 12, 768),
]


class Graph:
    """An encoder, from word vectors (batch, token, width) to hidden states of the same shape."""

    def __init__(self, shape: Shape) -> None:
        self.shape, self.width = shape, shape.hidden_size
        self.nodes, self.constants, self.weights, self.rounded = [], [], {}, {}
        self.length = self.op("Gather", self.op("Shape", "words"), 1)
        positions = self.op("Range", 0, self.length, 1)
        states = "words"
        if shape.relative:
            self.prepare_distances(positions)
        else:
            table = self.weight("embeddings.position_embeddings.weight", POSITIONS, self.width)
            kinds = self.weight("embeddings.token_type_embeddings.weight", 2, self.width)
            states = self.op("Add", states, self.op("Gather", table, positions))
            states = self.op("Add", states, self.op("Gather", kinds, 0))
        states = self.norm(states, "embeddings.LayerNorm")
        for number in range(shape.num_hidden_layers):
            states = self.layer(states, f"encoder.layer.{number}")
        self.output = states

    def op(self, kind: str, *inputs, **attributes) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self.nodes.append(helper.make_node(kind, names, [f"n{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def constant(self, value) -> str:
        array = np.asarray(value, np.float32 if isinstance(value, float) else None)
        self.constants.append(numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def weight(self, name: str, *dims: int, kind: int = TensorProto.FLOAT) -> str:
        tensor = TensorProto(name=name, dims=dims, data_type=kind)
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="model.safetensors")
        self.weights[name] = tensor
        return name

    def norm(self, states: str, name: str) -> str:
        scale, bias = (self.weight(f"{name}.{part}", self.width) for part in ("weight", "bias"))
        epsilon = 1e-7 if self.shape.relative else 1e-12
        return self.op("LayerNormalization", states, scale, bias, epsilon=epsilon)

    def linear(self, states: str, name: str, inputs: int, outputs: int) -> str:
        """A dense layer in 8 bits. The wide input, from GELU, is hardly ever negative."""
        from_gelu = inputs > outputs
        zero = np.uint8(16 if from_gelu else 128)
        if states not in self.rounded:
            top = self.op("ReduceMax", states if from_gelu else self.op("Abs", states), axes=[-1])
            step = self.op("Div", top, 255.0 - int(zero))
            step = self.op("Max", step, GELU_FLOOR / 16 if from_gelu else 1e-8)
            whole = self.op("QuantizeLinear", self.op("Div", states, step), 1.0, zero)
            self.rounded[states] = step, whole
        step, whole = self.rounded[states]
        matrix = self.weight(f"{name}.weight.int8", inputs, outputs, kind=TensorProto.INT8)
        scale = self.weight(f"{name}.weight.scale", outputs)
        product = self.op("MatMulIntegerToFloat", whole, matrix, 1.0, scale, zero, domain=MICROSOFT)
        return self.op("Add", self.op("Mul", product, step), self.weight(f"{name}.bias", outputs))

    def layer(self, states: str, name: str) -> str:
        width = self.width
        attended = self.attention(states, f"{name}.attention.self")
        attended = self.linear(attended, f"{name}.attention.output.dense", width, width)
        states = self.norm(self.op("Add", attended, states), f"{name}.attention.output.LayerNorm")
        wide = self.linear(states, f"{name}.intermediate.dense", width, 4 * width)
        wide = self.op("Gelu", wide, domain=MICROSOFT)
        narrow = self.linear(wide, f"{name}.output.dense", 4 * width, width)
        return self.norm(self.op("Add", narrow, states), f"{name}.output.LayerNorm")

    def attention(self, states: str, name: str) -> str:
        heads, relative = self.shape.heads, self.shape.relative
        suffix = "_proj" if relative else ""
        names = [f"{name}.{part}{suffix}" for part in ("query", "key", "value")]
        flat = (self.linear(states, part, self.width, self.width) for part in names)
        split = (self.op("Reshape", part, [0, 0, heads, -1]) for part in flat)
        query, key, value = (self.op("Transpose", part, perm=[0, 2, 1, 3]) for part in split)
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 1, 3, 2]))
        if relative:
            ahead = self.by_distance(query, names[1], self.ahead)
            behind = self.by_distance(key, names[0], self.behind)
            behind = self.op("Transpose", behind, perm=[0, 1, 3, 2])
            scores = self.op("Add", self.op("Add", scores, ahead), behind)
        scores = self.op("Mul", scores, (self.width / heads * (3 if relative else 1)) ** -0.5)
        mixed = self.op("MatMul", self.op("Softmax", scores), value)
        return self.op("Reshape", self.op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, -1])

    def prepare_distances(self, positions: str) -> None:
        table = self.weight("encoder.rel_embeddings.weight", POSITIONS, self.width)
        table = self.op("Slice", table, [POSITIONS // 2 - REACH], [POSITIONS // 2 + REACH], [0])
        self.distances = self.norm(table, "encoder.LayerNorm")
        self.window = [self.op(kind, [REACH], self.length) for kind in ("Sub", "Add")]
        apart = self.op(
            "Sub", self.op("Unsqueeze", positions, [1]), self.op("Unsqueeze", positions, [0])
        )
        batch = self.op("Shape", "words", end=1)
        shape = self.op("Concat", batch, [self.shape.heads], self.op("Shape", apart), axis=0)
        self.ahead = self.op("Expand", self.op("Add", self.length, apart), shape)
        self.behind = self.op("Expand", self.op("Sub", self.length, apart), shape)

    def by_distance(self, content: str, projection: str, rows: str) -> str:
        """Each token's score for its distance to each other token."""
        matrix = self.weight(f"{projection}.weight", self.width, self.width)
        bias = self.weight(f"{projection}.bias", self.width)
        table = self.op("Gemm", self.distances, matrix, bias, transB=1)
        table = self.op("Reshape", table, [0, self.shape.heads, -1])
        table = self.op("Slice", self.op("Transpose", table, perm=[1, 2, 0]), *self.window, [2])
        return self.op("GatherElements", self.op("MatMul", content, table), rows, axis=3)

    def serialised(self) -> bytes:
        words, states = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", "token", self.width])
            for name in ("words", self.output)
        )
        tensors = [*self.constants, *self.weights.values()]
        graph = helper.make_graph(self.nodes, "encoder", [words], [states], tensors)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(MICROSOFT, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()


def main() -> None:
    for shape in SHAPES:
        graph = Graph(shape)
        names = "\n".join(name for name in graph.weights if not name.endswith(".scale"))
        with zipfile.ZipFile(GRAPHS / f"{graph_name(vars(shape))}.zip", "w") as archive:
            for name, content in (("graph.onnx", graph.serialised()), ("weights.txt", names)):
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main()
