"""Rewrites an ONNX model so that its large products run on 8-bit integers."""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

FEWEST_WEIGHTS = 15_000  # a smaller layer gains less than its rounding costs
# Without VNNI, an x86 processor adds pairs of products in 16 bits, which weights of 8 bits would overflow.
LARGEST_WEIGHT = 63


def quantised(path: Path) -> bytes:
    model = onnx.load(path)
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    nodes = []
    for node in graph.node:
        nodes += _rewrite(node, weights) or [node]
    used = {name for node in nodes for name in node.input}
    graph.CopyFrom(
        helper.make_graph(
            nodes, graph.name, graph.input, graph.output, [weights[name] for name in weights if name in used]
        )
    )
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return bytes(model.SerializeToString())


def _rewrite(node: onnx.NodeProto, weights: dict[str, onnx.TensorProto]) -> list[onnx.NodeProto]:
    """The nodes that replace a matrix product or a one-pixel convolution. Adds their weights."""
    if node.op_type not in ("MatMul", "Conv") or len(node.input) != 2 or node.input[1] not in weights:
        return []
    matrix, source, name = numpy_helper.to_array(weights[node.input[1]]), node.input[0], node.output[0]
    if matrix.size < FEWEST_WEIGHTS or matrix.shape[2:] not in ((), (1, 1)):
        return []
    if node.op_type == "Conv":
        matrix = matrix[:, :, 0, 0].T
    scales = np.maximum(abs(matrix).max(axis=0), 1e-12) / LARGEST_WEIGHT
    stored = {f"{name}.weights": np.round(matrix / scales).astype(np.int8), f"{name}.scales": scales}
    weights |= {key: numpy_helper.from_array(array, key) for key, array in stored.items()}

    def product(source: str, target: str) -> onnx.NodeProto:
        return helper.make_node("DynamicQuantizeMatMul", [source, *stored], [target], domain="com.microsoft")

    if node.op_type == "MatMul":
        return [product(source, name)]
    # ONNX Runtime cancels the transpositions between neighbouring layers.
    return [
        helper.make_node("Transpose", [source], [f"{name}.in"], perm=[0, 2, 3, 1]),
        product(f"{name}.in", f"{name}.out"),
        helper.make_node("Transpose", [f"{name}.out"], [name], perm=[0, 3, 1, 2]),
    ]
