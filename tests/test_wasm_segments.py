"""A whole imported catalogue has more scattered data than an engine takes segments."""

from cardwright.compiler.core import wasm_format


def test_segments_are_joined_until_few_enough(monkeypatch):
    scattered = {7 * place + 100 * (place // 10): 1 for place in range(30)}
    assert len(wasm_format._segments(scattered)) == 30
    monkeypatch.setattr(wasm_format, "_MOST_SEGMENTS", 5)
    assert len(wasm_format._segments(scattered)) == 3
