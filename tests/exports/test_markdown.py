"""`export markdown`, read by the real MDX compiler."""

import json
import random
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path

import comrak
import pytest
import yaml

from faultbook.common.prose import to_html
from support import ENTRY, ROOT, SETTINGS, faultbook, node_package, program, snapshot, succeed, write
from support.exports import run

WORDS = r"""
    {  }  {name}  {1+1}  {/*c*/}  <  >  <b>  </b>  <Tabs/>  <!--c-->  &  &amp;  &#123;  \  \|  |  `  ``
    *  **  _  ~~  $x$  !  #  -  +  1.  2)  =  ---  :::  :::note  :name  [  ]  [^1]  (  )  "  '
    word  上限  「値」  。  www.a.example/{x}  a_b@c.example  https://a.example/{x}_y  <https://a.example/>
    `{x}`  `<b>`  `a|b`  `a\|b`  *em*  **bold**  **「値」**を  import x from 'y'  export const x = 1
    [link](https://a.example/a_(b)?c=1&copy;)  [ref]  [t](https://a.example/ "a \" {b}")
    ![alt {x}](https://a.example/i.png)  [x](javascript:alert(1))
"""
INLINE = [*re.split(r"\s{2,}", WORDS.strip()), *" " * 8]
BREAKS = [
    *("\n", "\n\n", "  \n", "\n\n    ", "\n- ", "\n  - ", "\n* ", "\n1. ", "\n> ", "\n# ", "\n```\n"),
    *("\n~~~js\n", "\n\n| a | b |\n|:-|-|\n| ", "\n\n[ref]: https://a.example/ref\n\n"),
    *("\n\nimport ", "\n\nexport "),
]
FIXED = [
    "import x from 'y'\n\nexport default 1",
    "```mdx-code-block\n{1 + 1}",
    "1. a\n\n1) b\n\n3. c",
    "[![a {b}](https://a.example/i.png)](https://a.example/)",
    "***a** b* **a *b***\\\nc",
]


class Reading(HTMLParser):
    """What a reader gets: the words, and the elements that hold them. Addresses in the text may be links."""

    def __init__(self, markup):
        super().__init__()
        self.text, self.links = "", set()
        self.feed(markup)
        self.close()
        self.text = re.sub(
            r" ?¦ ?", "¦", re.sub(r"[ \t\n]+", " ", re.sub(r"[¦ \t\n]*¦[¦ \t\n]*", "¦", self.text))
        )
        self.text = self.text.strip("¦ ").replace(" «code»¦«pre»", "«code»¦«pre»")

    def handle_starttag(self, tag, attributes):
        if tag == "a":
            self.links.add(dict(attributes)["href"].replace("%28", "(").replace("%29", ")"))
        elif tag in ("code", "em", "strong"):
            self.text += f"«{tag}»"
        else:
            self.text += "¦" if tag in ("p", "div") else f"¦«{tag}»¦"

    def handle_endtag(self, tag):
        if tag not in ("a", "br", "hr", "img"):
            self.handle_starttag(tag, [])

    def handle_data(self, data):
        self.text += data


def as_mdx(pages):
    node_package("@mdx-js/mdx")
    script = Path(__file__).with_name("render_mdx.mjs")
    return json.loads(run([program("node"), script], script.parent, json.dumps(pages)))


def as_commonmark(pages):
    extensions = comrak.ExtensionOptions(table=True, strikethrough=True, front_matter_delimiter="---")
    rendering = comrak.RenderOptions(unsafe_=True)
    return {name: comrak.markdown_to_html(text, extensions, None, rendering) for name, text in pages.items()}


def exported(project, *options):
    succeed(project, "export", "markdown", "--out", "portal", *options)
    return {
        name: text.decode() for name, text in snapshot(project / "portal").items() if name.endswith(".md")
    }


def front_matter(page):
    return yaml.safe_load(page.split("\n---\n")[0])


def section(markup, heading):
    return markup.partition(f"<h2>{heading}</h2>")[2].partition("<h2>")[0]


def links(page):
    return re.findall(r"\]\((.*?)\)", page)


def awkward(rng, pieces):
    return "".join(rng.choices(pieces, k=rng.randint(1, 12))).strip() or "x"


@pytest.mark.parametrize("render", [as_mdx, as_commonmark])
def test_awkward_text_reads_as_on_the_site(project, render):
    rng = random.Random(1)
    texts = [*FIXED, *(awkward(rng, INLINE + BREAKS) for _ in range(120))]
    cases = {f"e{n}": (awkward(rng, INLINE), prose, awkward(rng, INLINE)) for n, prose in enumerate(texts)}
    for slug, (title, prose, cell) in cases.items():
        entry = {
            "status": 400,
            "title": {"en": title},
            "description": {"en": prose},
            "causes": {"en": [prose, cell]},
            "params": {"value": {"schema": {"type": "string"}, "description": {"en": cell}}},
            "related": ["e1" if slug == "e0" else "e0"],
        }
        write(project, {f"registry/problems/{slug}.yaml": json.dumps(entry, ensure_ascii=False).encode()})
    pages = exported(project)
    rendered = render(pages)
    index = Reading(rendered["index.md"]).text
    for slug, (title, prose, cell) in cases.items():
        page, markup = pages[f"{slug}/index.md"], rendered[f"{slug}/index.md"]
        assert front_matter(page)["title"] == title
        assert f"¦{' '.join(title.split())}: «code»{slug}«code»" in index, page
        got, wanted = Reading(section(markup, "What happened")), Reading(to_html(prose))
        assert got.text == wanted.text, page
        # An image from elsewhere is a link, unless it stands inside another.
        assert got.links >= wanted.links - {"https://a.example/i.png"}, page
        causes = f"<ul><li>{to_html(prose)}</li><li>{to_html(cell)}</li></ul>"
        assert Reading(section(markup, "Common causes")).text == Reading(causes).text, page
        assert Reading(to_html(cell)).text in Reading(section(markup, "Members")).text, page
    assert "mdx-code-block" not in pages["e1/index.md"].split("\n---\n")[1]


def test_links_lead_to_the_export_or_else_to_the_site(project):
    prose = "[a](../conflict/#retry) [b](../../guide/) [c](#causes) [d](../) ![e](../../flow.png)"
    files = {
        "docs/en/guide.md": "# Guide",
        "docs/en/flow.png": b"",
        "registry/registry.yaml": SETTINGS + "statuses: {409: {guidance: {en: '[f](../locked/)'}}}",
        "registry/problems/conflict.yaml": ENTRY,
        "registry/problems/billing/late.yaml": ENTRY,
        "registry/problems/locked.yaml": ENTRY + f"description: {{en: '{prose}'}}\ncauses: {{en: [Held]}}",
    }
    pages = exported(write(project, files), "--locale", "ja")
    assert front_matter(pages["locked/index.md"])["title"] == "競合しています"
    assert links(pages["locked/index.md"]) == [
        "/ja/errors/conflict/#retry",
        "https://docs.acme.example/ja/guide/",
        "/ja/errors/locked/#causes",
        "/ja/errors/",
        "https://docs.acme.example/ja/flow.png",
        "/ja/errors/locked/",
        "/ja/errors/#common-members",
    ]
    assert '<div id="retry"></div>' in pages["conflict/index.md"]
    assert links(pages["billing/late/index.md"]) == [
        "/ja/errors/billing/",
        "/ja/errors/locked/",
        "/ja/errors/#common-members",
    ]
    assert '<div id="common-members"></div>' in pages["index.md"]


def test_the_example_project_compiles_and_each_link_has_its_page(tmp_path):
    shop = shutil.copytree(ROOT / "examples/shop", tmp_path / "shop")
    pages = exported(shop)
    rendered = as_mdx(pages)
    paths = {
        link.partition("#")[0]
        for markup in rendered.values()
        for link in Reading(markup).links
        if link[0] == "/"
    }
    assert {path.removeprefix("/errors/") + "index.md" for path in paths} | {"index.md"} == set(pages)
    assert "POST /mails" in section(rendered["mail/variable-missing/index.md"], "Returned by")
    listed = re.findall(r"` · (\d+|Asynchronous)", pages["index.md"])
    assert listed == sorted(listed) and len(set(listed)) > 2, "the site's order"

    succeed(shop, "export", "markdown", "--out", "portal", "--check")
    assert (
        faultbook(shop, "export", "markdown", "--out", "portal", "--check", "--group", "mail").returncode == 1
    )
    assert set(exported(shop, "--group", "mail")) == {name for name in pages if "billing/" not in name}


def test_a_slug_that_starts_with_a_hyphen_can_be_exported_again(project):
    assert exported(write(project, {"registry/problems/-32600.yaml": ENTRY})) == exported(project)
