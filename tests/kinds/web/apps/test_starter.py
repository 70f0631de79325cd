import json

import pytest

from practonaut.base.errors import BadInput
from practonaut.kinds.web.apps.registry import read_app
from practonaut.kinds.web.apps.starter import write_starter

MANAGE = "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'shop.settings')"


def package(**fields):
    return {"package.json": json.dumps(fields)}


@pytest.mark.parametrize(
    ("files", "framework", "start"),
    [
        ({}, None, "./server --port {port}"),
        ({"manage.py": MANAGE}, "Django", "python3 manage.py runserver"),
        (
            {"app.py": "app = Flask(__name__)", "requirements.txt": "flask"},
            "Flask",
            "{env}/bin/python -m flask --app app run",
        ),
        (
            {"app/main.py": "app = FastAPI()", ".venv/bin/python": ""},
            "FastAPI",
            ".venv/bin/python -m uvicorn app.main:app",
        ),
        ({"server.py": "serve()", "seed.py": ""}, "Python", "python3 server.py {port}"),
        (package(devDependencies={"vite": "7"}, scripts={"build": "vite build"}), "Vite", "dist"),
        (package(dependencies={"express": "5", "vite": "7"}), "Node.js", "npm start"),
        ({"public/index.html": ""}, "static files", "public"),
    ],
)
def test_a_starter_is_a_valid_manifest_that_fits_the_framework(tmp_path, files, framework, start):
    folder = tmp_path / 'My "Shop"'
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    assert write_starter(folder, taken_names=[]).framework == framework
    manifest = read_app(folder).manifest
    assert manifest.name == "my-shop"
    assert (manifest.start or manifest.static).startswith(start)


def test_a_starter_overwrites_nothing(tmp_path):
    (tmp_path / "manage.py").write_text(MANAGE)
    (tmp_path / "practonaut_settings.py").write_text("mine")
    with pytest.raises(BadInput, match="exists already"):
        write_starter(tmp_path, taken_names=[])
    assert (tmp_path / "practonaut_settings.py").read_text() == "mine"
    assert not (tmp_path / "app.toml").exists()
