"""The manual's links lead somewhere, and each page opens with an example."""

import re

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page in PAGES:
        for link in re.findall(r"""(?:\]\(|src=")(?!http)([^)"]+)""", prose(page)):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []


@pytest.mark.parametrize(
    "page", [each for each in PAGES if each.stem not in ("CHANGELOG", "architecture")], ids=lambda each: each.stem
)
def test_a_page_opens_with_an_example_and_the_readme_leads_to_it(page):
    assert re.search(r"^(```|!\[)", "\n".join(page.read_text().splitlines()[:12]), re.MULTILINE)
    assert page.stem == "README" or f"(docs/{page.name})" in (ROOT / "README.md").read_text()
