"""The files of compiled code."""

import os

import pytest

from world.jit import code_cache, target


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TEEM_CACHE_DIR", str(tmp_path))
    return code_cache.cache_folder()


def test_no_damage_to_a_file_goes_unseen(folder):
    for name in "one", "other":
        code_cache.write(name, b"machine code", folder)
    file, whole = folder / "one", (folder / "one").read_bytes()
    assert code_cache.read("one") == b"machine code"
    cut = [whole[:at] for at in range(len(whole))]
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole))]
    renamed = (folder / "other").read_bytes()
    for damaged in (*cut, *flipped, whole + b"\0", bytes(len(whole)), renamed):
        file.write_bytes(damaged)
        assert code_cache.read("one") is None and not file.exists()


def test_pruning_keeps_the_files_that_were_used_last(folder, monkeypatch):
    for age, name in enumerate(["new", "old", "used"]):
        code_cache.write(name, bytes(10_000), folder)
        os.utime(folder / name, (1e9 - age,) * 2)
    (folder / "a folder" / "within").mkdir(parents=True)
    code_cache.read("used")
    monkeypatch.setattr(code_cache, "MAX_BYTES", 29_000)
    code_cache.prune()
    assert sorted(each.name for each in folder.iterdir()) == ["new", "used"]


def test_a_cpu_that_lacks_a_feature_never_gets_the_portable_code(monkeypatch):
    host = target._host_features()
    monkeypatch.setattr(target, "_host_features", lambda: host)
    monkeypatch.setattr(target.binding, "get_process_triple", lambda: "x86_64-unknown-linux-gnu")
    host.update(dict.fromkeys(target._PORTABLE["x86_64"][1], True), avx2=True)
    portable = target.target.__wrapped__()
    host["sse4.1"] = False
    assert "+sse4.1" in portable.features and "avx" not in portable.features
    assert "-sse4.1" in target.target.__wrapped__().features
