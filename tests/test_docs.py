import doctest
import json
import re
from pathlib import Path

import pytest

from tests import catalogues
from tests.people import holds

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
API = ROOT / "docs" / "api.md"


def test_the_python_examples_run():
    result = doctest.testfile(str(API), module_relative=False, encoding="utf-8")
    assert (result.failed, result.attempted > 0) == (0, True)


@pytest.mark.parametrize(
    "page", [each for each in PAGES if "```http" in each.read_text("utf-8")], ids=lambda page: page.name
)
def test_the_http_examples_run(host, page):
    text, links = page.read_text("utf-8"), {}
    examples = re.findall(r"^([A-Z]+) (\S+) ?(.*)\n(\d{3}) (.*)", text, re.M)
    assert len(examples) == len(re.findall(r"^(GET|POST|PUT|PATCH|DELETE) ", text, re.M))
    for method, path, body, status, answer in examples:
        response = host.client.open(path.format(**links), method=method, json=json.loads(body or "null"))
        assert response.status_code == int(status), path
        assert holds(response.json, json.loads(answer)), (path, response.json)
        links = response.json if "api_url" in response.json else links


def test_the_import_example_runs(host):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", API.read_text("utf-8").split("## Imports")[1], re.S))
    response = host.post(re.search(r"/api/[^']+", blocks["sh"])[0], data=blocks["csv"], content_type="text/csv")
    assert holds(response.json, json.loads(blocks["json"])), response.json


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_a_page_and_its_heading(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        assert not anchor or anchor in anchors_in(target), (file, anchor)


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.parametrize("page", [each for each in PAGES if each.name != "architecture.md"], ids=lambda page: page.name)
def test_words_in_bold_are_on_the_screen(page):
    text = " ".join(page.read_text("utf-8").split())
    names = [name for path in re.findall(r"\*\*(.+?)\*\*", text) for name in path.split(" → ")]
    assert [name for name in names if name not in catalogues.template()] == []


def test_every_path_that_the_architecture_names_exists():
    quoted = re.findall(r"`([^`\n]+)`", (ROOT / "docs" / "architecture.md").read_text("utf-8"))
    words = " ".join(quoted).split()
    paths = [word for word in words if re.fullmatch(r"[\w.-]+(/[\w./-]*|\.(py|js|html))", word)]
    assert "games/saving.py" in paths
    assert [path for path in paths if not (ROOT / path).exists() and not (ROOT / "companion" / path).exists()] == []
