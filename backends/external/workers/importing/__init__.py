"""`edgewise import`: from a script, an exported program or an ONNX model to a case."""
