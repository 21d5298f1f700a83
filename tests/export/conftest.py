import platformdirs
import pytest


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """Keeps unnamed projects and locks out of the real data folder."""
    folder = tmp_path / "data"
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    monkeypatch.setattr(platformdirs, "user_data_path", lambda name, **_: folder / name)
    return folder
