from pathlib import Path
from zipfile import ZipFile

from hatchling.build import build_wheel


def test_the_wheel_has_the_model_and_not_what_trains_it(tmp_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    with ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        names = wheel.namelist()
    assert {"companion/photo/model/finder.onnx", "companion/photo/model/reader.onnx"} <= set(names)
    assert Path("companion/photo/training/__main__.py").exists()
    assert [name for name in names if "training" in name] == []
